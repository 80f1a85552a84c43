#include <stdio.h>
__global__ void twice(int *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n) return;
  a[i] *= 2;  // expect: out-of-bounds|missing-bounds-check
}
int main() {
  int n, *d;
  scanf("%d", &n);
  cudaMalloc(&d, n * sizeof(int));
  twice<<<n / 128 + 1, 128>>>(d, n);
  cudaDeviceSynchronize();
  cudaFree(d);
}
