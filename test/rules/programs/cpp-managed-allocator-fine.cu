#include <vector>
template <class T> struct ManagedAllocator {
  using value_type = T;
  T *allocate(size_t n) { T *p; cudaMallocManaged(&p, n * sizeof(T)); return p; }
  void deallocate(T *p, size_t) { cudaFree(p); }
};
__global__ void fill(int *v) { v[threadIdx.x] = 1; }
int main() {
  std::vector<int, ManagedAllocator<int>> v(64);
  fill<<<1, 64>>>(v.data());
  cudaDeviceSynchronize();
  return v[0];
}
