#include <chrono>
#include <iostream>
using namespace std::chrono;
__global__ void work(float *v) { v[threadIdx.x] += 1; }
void measure(float *v) {
  auto t0 = high_resolution_clock::now();
  for (int i = 0; i < 10; i++) work<<<1, 256>>>(v);
  auto t1 = high_resolution_clock::now();  // expect: missing-sync
  cudaDeviceSynchronize();
  std::cout << duration_cast<microseconds>(t1 - t0).count();
}
