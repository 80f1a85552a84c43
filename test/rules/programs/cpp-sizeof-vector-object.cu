#include <vector>
void upload(const std::vector<float> &h) {
  float *d;
  cudaMalloc(&d, h.size() * sizeof(float));
  cudaMemcpy(d, h.data(), sizeof(h), cudaMemcpyHostToDevice);  // expect: size-mismatch
  cudaFree(d);
}
