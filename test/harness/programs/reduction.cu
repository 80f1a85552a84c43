#include <vector>

#define BLOCK 256
#define ITEMS 1

__global__ void partialSums(const float* in, float* sums, int n) {
  __shared__ float s[BLOCK];
  float sum = 0;
  for (int k = 0; k < ITEMS; k++) {
    int i = (blockIdx.x * ITEMS + k) * BLOCK + threadIdx.x;
    if (i < n) sum += in[i];
  }
  s[threadIdx.x] = sum;
  __syncthreads();
  for (int step = BLOCK / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) s[threadIdx.x] += s[threadIdx.x + step];
    __syncthreads();
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = s[0];
}

double sumOnHost(const std::vector<float>& values) {
  double sum = 0;
  for (float each : values) sum += each;
  return sum;
}
