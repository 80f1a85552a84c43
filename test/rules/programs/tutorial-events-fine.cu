#include <chrono>
#include <cstdio>
__global__ void fill(int *v) { v[threadIdx.x] = 42; }
int main() {
  int *v;
  cudaMallocManaged(&v, 128);
  cudaEvent_t done;
  cudaEventCreate(&done);
  auto t0 = std::chrono::steady_clock::now();
  fill<<<1, 32>>>(v);
  cudaEventRecord(done);
  while (cudaEventQuery(done) == cudaErrorNotReady) {}
  auto t1 = std::chrono::steady_clock::now();
  printf("%d %ld\n", v[0], (long)(t1 - t0).count());
  cudaFree(v);
}
