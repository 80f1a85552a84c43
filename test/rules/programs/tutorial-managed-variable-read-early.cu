#include <cstdio>
__device__ __managed__ int answer[32];
__global__ void fill() { answer[threadIdx.x] = 42; }
int main() {
  fill<<<1, 32>>>();
  printf("%d\n", answer[3]);  // expect: missing-sync
  cudaDeviceSynchronize();
}
