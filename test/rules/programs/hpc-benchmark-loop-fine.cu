#include <chrono>
#include <cstdio>
#include <vector>
__global__ void triad(float *a, const float *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) a[i] += 3 * b[i];
}
int main(int, char **argv) {
  const int n = atoi(argv[1]), repeat = atoi(argv[2]);
  std::vector<float> h(n);
  float *a, *b;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  double total = 0;
  for (int r = 0; r < repeat; r++) {
    cudaMemcpy(a, h.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    auto start = std::chrono::steady_clock::now();
    triad<<<(n + 255) / 256, 256>>>(a, b, n);
    cudaDeviceSynchronize();
    total += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  printf("%f\n", total);
  cudaFree(a);
  cudaFree(b);
}
