#include <cstdio>
__global__ void fill(float* v, float value) { v[threadIdx.x] = value; }

int main() {
  float result[32], *v;
  cudaMalloc(&v, sizeof result);
  fill<<<1, 32>>>(v, 1);
  cudaMemcpy(result, v, sizeof result, cudaMemcpyDeviceToHost);
  fill<<<1, 32>>>(v, 0);
  printf("%f\n", result[0]);
  cudaFree(v);
}
