#include <iostream>
__global__ void iota(int *v) { v[threadIdx.x] = threadIdx.x; }
void printArray(const int *v, int n) {
  for (int i = 0; i < n; ++i) std::cout << v[i] << ' ';  // expect: device-pointer-on-host
}
int main() {
  int *d;
  cudaMalloc(&d, 64 * sizeof(int));
  iota<<<1, 64>>>(d);
  cudaDeviceSynchronize();
  printArray(d, 64);
  cudaFree(d);
}
