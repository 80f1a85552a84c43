#include <vector>
struct Params { const float *weights; float *out; };
__global__ void apply(Params p) { p.out[threadIdx.x] = p.weights[threadIdx.x]; }
void run(float *out) {
  std::vector<float> weights(64, 1.f);
  Params p = {weights.data(), out};
  apply<<<1, 64>>>(p);  // expect: host-pointer-on-device
  cudaDeviceSynchronize();
}
