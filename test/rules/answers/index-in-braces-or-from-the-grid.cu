#include <cooperative_groups.h>

__global__ void fine(float* v, int n) {
  const auto i{blockIdx.x * blockDim.x + threadIdx.x};
  if (i < n) v[i] = i;
}

__global__ void tooFar(float* v, int n) {
  auto i{blockIdx.x * blockDim.x + threadIdx.x};
  if (i <= n) v[i] = i; // expect: out-of-bounds
}

__global__ void ranked(float* v, int n) {
  int i = cooperative_groups::this_grid().thread_rank();
  if (i < n) v[i] = i;
}

void run() {
  constexpr auto n{1000};
  float *a, *b, *c;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&b, n * sizeof(float));
  cudaMalloc(&c, n * sizeof(float));
  fine<<<(n + 255) / 256, 256>>>(a, n);
  tooFar<<<(n + 255) / 256, 256>>>(b, n);
  ranked<<<n / 256, 256>>>(c, n); // expect: incomplete-grid
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
}
