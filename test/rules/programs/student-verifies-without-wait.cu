#include <cmath>
#include <iostream>
__global__ void add(int n, float *x, float *y) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) y[i] += x[i];
}
int main() {
  int N = 1 << 20;
  float *x, *y, worst = 0;
  cudaMallocManaged(&x, N * sizeof(float));
  cudaMallocManaged(&y, N * sizeof(float));
  for (int i = 0; i < N; i++) x[i] = y[i] = 1;
  add<<<(N + 255) / 256, 256>>>(N, x, y);
  for (int i = 0; i < N; i++) worst = fmax(worst, fabs(y[i] - 2));  // expect: missing-sync
  std::cout << worst;
  cudaFree(x);
  cudaFree(y);
}
