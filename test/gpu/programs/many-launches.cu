#include <chrono>
#include <cstdio>

__global__ void step(int* counter) { ++*counter; }

int main() {
  int *counter, count = 0;
  cudaMalloc(&counter, sizeof count);
  cudaMemset(counter, 0, sizeof count);
  const auto start = std::chrono::steady_clock::now();
  for (int launch = 0; launch < 100000; launch++) step<<<1, 1>>>(counter);  // launch
  cudaMemcpy(&count, counter, sizeof count, cudaMemcpyDeviceToHost);
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  cudaFree(counter);
  printf("%d launches in %.1f ms\n", count, took.count());
}
