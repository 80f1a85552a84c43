#include <cstdio>
__global__ void twice(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
int main() {
  int gpus = 0, host[32], *in, *out;
  cudaGetDeviceCount(&gpus);
  if (gpus == 0) return 1;
  cudaMalloc(&in, sizeof host);
  cudaMalloc(&out, sizeof host);
  twice<<<1, 32>>>(in, out); // expect: uninitialised-read
  cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d\n", host[0]);
  cudaFree(in);
  cudaFree(out);
}
