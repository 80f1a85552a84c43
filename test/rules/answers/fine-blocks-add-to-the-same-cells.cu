#include <cstdio>

// Every block adds its sums to the same cells, at the head of a buffer that has room to spare.
__global__ void sumColumns(const float* in, float* sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&sums[threadIdx.x], in[i]);
}

int main() {
  const int n = 4096;
  float *in, *sums, first[256];
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&sums, n * sizeof(float));
  cudaMemset(in, 0, n * sizeof(float));
  cudaMemset(sums, 0, n * sizeof(float));
  sumColumns<<<n / 256, 256>>>(in, sums, n);
  if (cudaMemcpy(first, sums, sizeof(first), cudaMemcpyDeviceToHost) == cudaSuccess) printf("%f\n", first[0]);
  cudaFree(in);
  cudaFree(sums);
}
