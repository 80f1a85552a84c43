#include <memory>
struct Free {
  void operator()(float *p) const { cudaFree(p); }
};
int main() {
  float *raw;
  cudaMalloc(&raw, 256);
  std::unique_ptr<float, Free> owner(raw);
  cudaFree(owner.get());  // expect: double-free
}
