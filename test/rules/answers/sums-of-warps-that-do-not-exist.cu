__device__ float warpSum(float value) {
  for (int mask = 16; mask > 0; mask /= 2) value += __shfl_xor_sync(0xffffffff, value, mask);
  return value;
}

__device__ float blockSum(float value) {
  __shared__ float sums[32];
  value = warpSum(value);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = value;
  __syncthreads();
  return warpSum(sums[threadIdx.x % 32]); // expect: uninitialised-read
}

__global__ void normalise(float* rows, int width) {
  float* row = rows + blockIdx.x * width;
  float sum = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += row[i];
  sum = blockSum(sum);
  for (int i = threadIdx.x; i < width; i += blockDim.x) row[i] /= sum;
}

__global__ void total(const float* values, float* sum, int n) {
  if (threadIdx.x % 32 == 0) *sum += values[threadIdx.x % n]; // expect: global-race
}

int multiprocessors();

void run(float* rows, float* sum, int height, int width) {
  normalise<<<height, 256>>>(rows, width);
  total<<<multiprocessors(), 256>>>(rows, sum, 7);
}
