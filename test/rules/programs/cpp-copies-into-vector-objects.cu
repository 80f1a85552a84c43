#include <vector>
int main() {
  float *device;
  cudaMalloc(&device, 4000 * sizeof(float));
  std::vector<float> results, weights(4000);
  cudaMemcpy(device, &weights, 4000 * sizeof(float), cudaMemcpyHostToDevice);        // expect: size-mismatch
  cudaMemcpy(results.data(), device, 4000 * sizeof(float), cudaMemcpyDeviceToHost);  // expect: size-mismatch
  cudaFree(device);
}
