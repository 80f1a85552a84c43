// The input is never copied to the GPU.
#include <cstdio>
#include <vector>
__global__ void add(const float* a, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + 1;
}
int main() {
  const int n = 4096;
  const size_t bytes = n * sizeof(float);
  std::vector<float> h(n, 1.0f);
  float *a, *c;
  cudaMalloc(&a, bytes);
  cudaMalloc(&c, bytes);
  add<<<16, 256>>>(a, c, n); // expect: uninitialised-read
  cudaMemcpy(h.data(), c, bytes, cudaMemcpyDeviceToHost); // allow: uninitialised-read
  printf("%f\n", h[n - 1]);
  cudaFree(a);
  cudaFree(c);
}
