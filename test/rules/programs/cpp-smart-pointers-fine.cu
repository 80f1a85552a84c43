#include <map>
#include <memory>
#include <vector>
struct Deleter { void operator()(void *p) const { cudaFree(p); } };
std::unique_ptr<float, Deleter> unique(int n) {
  float *raw = nullptr;
  cudaMalloc(&raw, n * sizeof(float));
  return std::unique_ptr<float, Deleter>{raw};
}
void shared(std::vector<void *> &pool, std::map<int, void *> &byId) {
  void *a, *b, *c;
  cudaMalloc(&a, 64);
  std::shared_ptr<void> held(a, [](void *p) { cudaFree(p); });
  cudaMalloc(&b, 64);
  pool.emplace_back(b);
  cudaMalloc(&c, 64);
  byId[7] = c;
}
