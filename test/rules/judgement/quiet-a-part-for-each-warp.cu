__global__ void count(const int* values, int* totals) {
  __shared__ int bins[8 * 32];
  int lane = threadIdx.x % 32, *own = bins + threadIdx.x / 32 * 32;
  own[lane] = 0;
  __syncwarp();
  atomicAdd(&own[values[threadIdx.x] % 32], 1);
  __syncwarp();
  atomicAdd(&totals[lane], own[lane]);
}

void run(const int* values, int* totals) { count<<<1, 256>>>(values, totals); }
