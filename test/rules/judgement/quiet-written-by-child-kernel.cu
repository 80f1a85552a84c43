#include <cstdio>
__global__ void child(int* v) { v[threadIdx.x] = 1; }
__global__ void parent(int* v) {
  if (threadIdx.x == 0) child<<<1, 32>>>(v);
}
int main() {
  int host[32], *v;
  cudaMalloc(&v, sizeof host);
  parent<<<1, 32>>>(v);
  cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d\n", host[0]);
  cudaFree(v);
}
