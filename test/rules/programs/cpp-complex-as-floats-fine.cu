#include <vector>
void run(int n) {
  std::vector<float> host(2 * n);
  float2 *d;
  cudaMalloc(&d, 2 * n * sizeof(float));
  cudaMemcpy(d, host.data(), n * sizeof(float2), cudaMemcpyHostToDevice);
  cudaFree(d);
}
