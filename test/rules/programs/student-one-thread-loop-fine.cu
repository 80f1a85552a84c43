#include <iostream>
__global__ void add(int n, float *x, float *y) {
  for (int i = 0; i < n; i++) y[i] = x[i] + y[i];
}
int main() {
  int N = 1 << 20;
  float *x, *y;
  cudaMallocManaged(&x, N * sizeof(float));
  cudaMallocManaged(&y, N * sizeof(float));
  for (int i = 0; i < N; i++) x[i] = y[i] = 1;
  add<<<1, 1>>>(N, x, y);
  cudaDeviceSynchronize();
  std::cout << y[0] << std::endl;
  cudaFree(x);
  cudaFree(y);
}
