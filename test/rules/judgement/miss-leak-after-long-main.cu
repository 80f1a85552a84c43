// The teardown frees every member but one. The work before it uses up the host's steps, so main's end is never checked.
struct Net { float* input; float* loss; };
__global__ void nudge(float* v, int by) { v[threadIdx.x] += by; }
#define TEN(x) x x x x x x x x x x
void step(Net* net, int by) { nudge<<<1, 32>>>(net->input, by); } // allow: uninitialised-read
void layer(Net* net, int by) { TEN(step(net, by);) }
void stage(Net* net, int by) { TEN(layer(net, by);) }
void batch(Net* net, int by) { TEN(stage(net, by);) }
void epoch(Net* net, int by) { TEN(batch(net, by);) }
void prepare(Net* net) {
  cudaMalloc(&net->input, 32 * sizeof(float));
  cudaMalloc(&net->loss, sizeof(float));
}
void teardown(Net* net) {
  cudaFree(net->input);
  // the loss is forgotten
}
int main() {
  Net net;
  prepare(&net); // expect: memory-leak
  TEN(epoch(&net, 1);)
  teardown(&net);
}
