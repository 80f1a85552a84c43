#include <stdlib.h>
int main() {
  int n = 100;
  float *h = (float *)calloc(n, sizeof(float)), *d;
  cudaMalloc(&d, n * sizeof(float));
  cudaMemcpy(&d, h, n * sizeof(float), cudaMemcpyHostToDevice);  // expect: memcpy-direction|size-mismatch
  cudaFree(d);
  free(h);
}
