#include <chrono>
__global__ void burn(float *v) { v[threadIdx.x] += 1; }
int main() {
  float *v;
  cudaMalloc(&v, 64 * sizeof(float));
  auto start = std::chrono::steady_clock::now();
  while (std::chrono::steady_clock::now() - start < std::chrono::seconds(2)) burn<<<1, 64>>>(v);
  for (;;) {
    burn<<<1, 64>>>(v);
    if (std::chrono::steady_clock::now() - start > std::chrono::seconds(4)) break;
  }
  cudaDeviceSynchronize();
  cudaFree(v);
}
