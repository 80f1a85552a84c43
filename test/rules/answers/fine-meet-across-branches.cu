#include <cooperative_groups.h>
__global__ void swapHalves(float* v) {
  float x = threadIdx.x;
  if (threadIdx.x < 16) x = __shfl_xor_sync(0xffffffff, x, 16);
  else x = -__shfl_xor_sync(0xffffffff, x, 16);
  v[threadIdx.x] = x;
}

__global__ void swapThroughShared(float* v) {
  __shared__ float box[32];
  if (threadIdx.x < 16) {
    box[threadIdx.x] = 1;
    __syncwarp();
    v[threadIdx.x] = box[threadIdx.x + 16];
  } else {
    box[threadIdx.x] = 2;
    __syncwarp();
    v[threadIdx.x] = box[threadIdx.x - 16];
  }
}

__global__ void waitIfAllowed(float* v) {
  auto grid = cooperative_groups::this_grid();
  v[threadIdx.x] = 1;
  if (grid.is_valid()) grid.sync();
}

int main() {
  float* v;
  cudaMalloc(&v, 32 * sizeof(float));
  swapHalves<<<1, 32>>>(v);
  swapThroughShared<<<1, 32>>>(v);
  waitIfAllowed<<<1, 32>>>(v);
  cudaFree(v);
}
