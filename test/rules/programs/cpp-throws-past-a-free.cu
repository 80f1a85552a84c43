#include <stdexcept>
void upload(const float *host, int n) {
  float *device;
  cudaMalloc(&device, n * sizeof(float));  // expect: memory-leak
  if (!host) throw std::invalid_argument("no data");
  cudaMemcpy(device, host, n * sizeof(float), cudaMemcpyHostToDevice);
  cudaFree(device);
}
