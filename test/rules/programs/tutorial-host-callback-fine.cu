#include <cstdio>
__global__ void fill(int *v) { v[threadIdx.x] = 1; }
void CUDART_CB done(void *v) { printf("%d\n", ((int *)v)[0]); }
int main() {
  int *v;
  cudaMallocManaged(&v, 128);
  fill<<<1, 32>>>(v);
  cudaLaunchHostFunc(0, done, v);
  cudaStreamSynchronize(cudaStreamLegacy);
  cudaFree(v);
}
