#include <stdlib.h>
int main() {
  float *h = (float *)malloc(400), *d;
  cudaMalloc(&d, 400);
  cudaMemcpy(d, h, 400, cudaMemcpyHostToDevice);
  free(d);  // expect: mismatched-free
  cudaFree(h);  // expect: mismatched-free
}
