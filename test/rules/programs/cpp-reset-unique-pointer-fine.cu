#include <memory>
void run() {
  float *raw;
  cudaMalloc(&raw, 4096);
  std::unique_ptr<float> owner(raw);
  cudaFree(owner.release());
}
