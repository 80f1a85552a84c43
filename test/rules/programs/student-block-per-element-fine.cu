#include <stdio.h>
#define N 10
__global__ void add(int *a, int *b, int *c) { c[blockIdx.x] = a[blockIdx.x] + b[blockIdx.x]; }
int main(void) {
  int a[N] = {1}, b[N] = {2}, c[N], *da, *db, *dc;
  cudaMalloc((void **)&da, sizeof(a));
  cudaMalloc((void **)&db, sizeof(b));
  cudaMalloc((void **)&dc, sizeof(c));
  cudaMemcpy(da, &a, sizeof(a), cudaMemcpyHostToDevice);
  cudaMemcpy(db, &b[0], sizeof(b), cudaMemcpyHostToDevice);
  add<<<N, 1>>>(da, db, dc);
  cudaMemcpy(c, dc, N * 4, cudaMemcpyDeviceToHost);
  for (int i = 0; i < N; i++) printf("%d\n", c[i]);
  cudaFree(da), cudaFree(db), cudaFree(dc);
}
