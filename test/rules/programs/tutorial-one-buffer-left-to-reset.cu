#include <cstdlib>
int main() {
  float *a, *b, *c;
  cudaMalloc(&a, 400);
  cudaMalloc(&b, 400);
  cudaMalloc(&c, 400);  // expect: memory-leak
  cudaFree(a);
  cudaFree(b);
  cudaDeviceReset();
  exit(0);
}
