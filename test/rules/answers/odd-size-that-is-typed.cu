#include <cstdio>

__global__ void fold(float* v, int half) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < half) v[i] += v[i + half]; // expect: out-of-bounds
}

int main() {
  int n;
  float* v;
  scanf("%d", &n);
  cudaMalloc(&v, n * sizeof(float));
  cudaMemset(v, 0, n * sizeof(float));
  const int half = (n + 1) / 2;
  fold<<<(half + 255) / 256, 256>>>(v, half);
  cudaFree(v);
}
