#include <cstdio>

constexpr int TILE = 32;

__global__ void sums(const float* in, float* out, int n) {
  __shared__ float tile[TILE];
  float sum = 0;
  for (int t = 0; t < n / TILE; t++) {
    tile[threadIdx.x] = in[t * TILE + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < TILE; k++) sum += tile[k];
    __syncthreads();
  }
  for (int i = n - n % TILE; i < n; i++) sum += in[i];
  out[threadIdx.x] = sum;
}

int main() {
  const int n = 100;
  float *in, *out, first;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, TILE * sizeof(float));
  cudaMemset(in, 0, n * sizeof(float));
  sums<<<1, TILE>>>(in, out, n);
  if (cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost) == cudaSuccess) printf("%f\n", first);
  cudaFree(in);
  cudaFree(out);
}
