#include <stdexcept>
void check(cudaError_t e) { if (e) throw std::runtime_error("CUDA"); }
int run(int n) {
  float *d = nullptr;
  try {
    check(cudaMalloc(&d, n * sizeof(float)));
    check(cudaMemset(d, 0, n * sizeof(float)));
  } catch (const std::exception &) {
    cudaFree(d);
    return 1;
  }
  cudaFree(d);
  return 0;
}
