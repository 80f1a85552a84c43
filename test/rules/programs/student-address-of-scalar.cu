#include <stdio.h>
__global__ void add(int a, int b, int *c) { *c = a + b; }
int main() {
  int c;
  add<<<1, 1>>>(2, 7, &c);  // expect: host-pointer-on-device
  cudaDeviceSynchronize();
  printf("%d\n", c);
}
