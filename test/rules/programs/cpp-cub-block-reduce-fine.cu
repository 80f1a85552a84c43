#include <cub/block/block_reduce.cuh>
__global__ void normalise(float *v) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ typename Reduce::TempStorage storage;
  __shared__ float total;
  float sum = Reduce(storage).Sum(v[threadIdx.x]);
  if (threadIdx.x == 0) total = sum;
  __syncthreads();
  v[threadIdx.x] /= total;
}
