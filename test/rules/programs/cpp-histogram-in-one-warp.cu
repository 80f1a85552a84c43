#include <cstdio>
__global__ void count(const unsigned char *text, unsigned *total) {
  __shared__ unsigned bins[8];
  if (threadIdx.x < 8) bins[threadIdx.x] = 0;
  atomicAdd(&bins[text[threadIdx.x] / 32], 1); // expect: missing-barrier
  __syncthreads();
  if (threadIdx.x < 8) total[threadIdx.x] = bins[threadIdx.x];
}
__global__ void countInOrder(const unsigned char *text, unsigned *total) {
  __shared__ unsigned bins[8];
  if (threadIdx.x < 8) bins[threadIdx.x] = 0;
  __syncwarp();
  atomicAdd(&bins[text[threadIdx.x] / 32], 1);
  __syncwarp();
  if (threadIdx.x < 8) total[threadIdx.x] = bins[threadIdx.x];
}
void solve(const unsigned char *text, unsigned *total) {
  count<<<1, 32>>>(text, total);
  countInOrder<<<1, 32>>>(text, total);
}
