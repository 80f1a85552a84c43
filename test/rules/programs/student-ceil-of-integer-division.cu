#include <math.h>
#include <stdio.h>
__global__ void square(float *a, int len) {
  int id = threadIdx.x + blockIdx.x * blockDim.x;
  if (id >= len) return;
  a[id] *= a[id];
}
int main() {
  int len = 5000;
  float *a;
  cudaMallocManaged(&a, len * sizeof *a);
  for (int i = 0; i < len; i++) a[i] = i;
  square<<<ceil(len / 512), 512>>>(a, len);  // expect: incomplete-grid
  cudaDeviceSynchronize();
  printf("%f\n", a[len - 1]);
  cudaFree(a);
}
