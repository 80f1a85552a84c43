#include <algorithm>
__global__ void fill(float *v, size_t n) {
  for (size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x; i < n; i += (size_t)gridDim.x * blockDim.x) v[i] = 0;
}
void run(float *v, size_t n) {
  if (n == 0) return;
  int grid = 0, block = 0;
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, fill);
  fill<<<std::min<size_t>(grid, (n + block - 1) / block), block>>>(v, n);
}
