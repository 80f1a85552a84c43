#include <memory>
struct Free {
  void operator()(float *p) const { cudaFree(p); }
};
void released() {
  float *raw;
  cudaMalloc(&raw, 256);
  std::unique_ptr<float, Free> owner(raw);
  cudaFree(raw);
  owner.release();
}
void onlyViewed() {
  float *raw;
  cudaMalloc(&raw, 256);
  std::shared_ptr<float> view(raw, [](float *) {});
  cudaFree(raw);
}
