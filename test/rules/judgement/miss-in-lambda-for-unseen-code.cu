// Only code out of sight calls these lambdas.
#include <thread>
auto twice = [] { float* a; cudaMalloc(&a, 4); cudaFree(a); cudaFree(a); }; // expect: double-free
__global__ void clear(float* v) { v[threadIdx.x] = 0; } // expect: missing-bounds-check|out-of-bounds
int main() {
  float* kept;
  std::thread([&] { cudaMalloc(&kept, 64); }).join();
  std::thread([] {
    float* v;
    cudaMalloc(&v, 64);
    clear<<<1, 32>>>(v);
    cudaFree(v);
  }).join();
  cudaFree(kept);
}
