__global__ void step(float *v) { v[threadIdx.x] *= 2; }
int main() {
  float *v;
  cudaStream_t s;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaMallocManaged(&v, 20 * 128);
  cudaStreamCreate(&s);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  step<<<1, 32, 0, s>>>(v);
  cudaStreamEndCapture(s, &graph);
  v[1] = v[0];
  cudaGraphInstantiate(&exec, graph, 0);
  cudaGraphLaunch(exec, s);
  cudaStreamSynchronize(s);
  cudaFree(v);
}
