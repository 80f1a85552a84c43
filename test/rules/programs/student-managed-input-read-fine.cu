#include <cstdio>
__managed__ int in[32], out[32];
__global__ void twice() { out[threadIdx.x] = 2 * in[threadIdx.x]; }
int main() {
  twice<<<1, 32>>>();
  printf("%d\n", in[0]);
  cudaDeviceSynchronize();
  printf("%d\n", out[0]);
}
