#include <memory>
template <class T>
struct Owned : std::unique_ptr<T, void (*)(T*)> {
  explicit Owned(T* p) : std::unique_ptr<T, void (*)(T*)>(p, [](T* q) { cudaFree(q); }) {}
};
void clear(size_t bytes) {
  float* p;
  cudaMalloc(&p, bytes);
  Owned<float> owner(p);
  cudaMemset(p, 0, bytes);
}
