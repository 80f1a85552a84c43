#include <cstdio>
__device__ int table[64];
__device__ int total;
__global__ void fill(int *v) { v[threadIdx.x] = 1; }
int main() {
  int host[64] = {};
  cudaMemcpy(table, host, sizeof host, cudaMemcpyHostToDevice);  // expect: memcpy-direction
  fill<<<1, 64>>>(table);                                        // expect: host-pointer-on-device
  cudaDeviceSynchronize();
  printf("%d\n", total);  // expect: device-pointer-on-host
}
