#include <cstdio>
__global__ void k(int* v) { v[threadIdx.x] = 1; }
int main() {
  int* v;
  cudaMallocManaged(&v, 128);
  for (int i = 0; i < 10; i++) k<<<1, 32>>>(v);
  for (int i = 0; i < 32; i++) printf("%d", v[i]);  // expect: missing-sync
  cudaFree(v);
}
