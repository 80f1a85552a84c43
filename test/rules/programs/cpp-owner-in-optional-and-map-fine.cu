#include <map>
#include <optional>
#include <tuple>
std::map<int, float *> cache;
float *cached(int key) {
  float *p;
  cudaMalloc(&p, 128);
  cache[key] = p;
  return nullptr;
}
std::pair<float *, int> paired() { float *p; cudaMalloc(&p, 128); return {p, 32}; }
std::optional<float *> maybe() { float *p; if (cudaMalloc(&p, 128)) return std::nullopt; return p; }
uintptr_t handle() { void *p; cudaMalloc(&p, 128); return reinterpret_cast<uintptr_t>(p); }
void run() {
  auto [p, n] = paired();
  cudaFree(p);
  cudaFree(*maybe());
  cudaFree((void *)handle());
  float *raw;
  cudaMalloc(&raw, 128);
  thrust::device_ptr<float> wrapped(raw);
  thrust::fill(wrapped, wrapped + 32, 1.f);
  float first = wrapped[0] + *wrapped;
  cudaFree(thrust::raw_pointer_cast(wrapped));
}
