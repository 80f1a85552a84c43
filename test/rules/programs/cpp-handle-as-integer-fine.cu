#include <cstdint>
extern "C" std::uintptr_t create(size_t bytes) {
  void *p;
  cudaMalloc(&p, bytes);
  return reinterpret_cast<std::uintptr_t>(p);
}
