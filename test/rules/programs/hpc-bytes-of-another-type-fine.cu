#include <complex>
void run(int n, const double *h, const int *bits) {
  float2 *c;
  cudaMalloc(&c, 2 * n * sizeof(float));
  unsigned *mask;
  cudaMalloc(&mask, n / 8);
  cudaMemset(mask, 0, n / 8);
  half *pairs;
  cudaMalloc(&pairs, n / 2 * sizeof(float));
  cudaFree(c);
  cudaFree(mask);
  cudaFree(pairs);
}
