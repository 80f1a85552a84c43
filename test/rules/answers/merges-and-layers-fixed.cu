#include <algorithm>
using namespace std;
__global__ void count(const int* keys, int* bins, int n) {
  __shared__ int own[64];
  own[threadIdx.x] = 0;
  __syncthreads();
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
  atomicAdd(&own[keys[i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
__global__ void merge(const int* keys, int* bins) {
  __shared__ int own[64];
  own[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&own[keys[blockIdx.x * 64 + threadIdx.x]], 1);
  __syncthreads();
  if (own[threadIdx.x] > 0) bins[blockIdx.x * 64 + threadIdx.x] += own[threadIdx.x];
}
__global__ void layer(const float* x, float* y, int inputs, int outputs) {
  int o = blockIdx.x * blockDim.x + threadIdx.x;
  if (o < outputs) y[o] = x[inputs - 1];
}
__global__ void plane(float* v, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) v[y * w + x] = 0;
}
namespace gpu { float* max_element(float* first, float* last); }
void launch(const int* keys, int* bins, float* in, float* out) {
  count<<<2, 64>>>(keys, bins, 100);
  merge<<<2, 64>>>(keys, bins);
  float* hidden;
  cudaMalloc(&hidden, 300 * sizeof(float));
  layer<<<5, 64>>>(in, hidden, 100, 300);
  layer<<<1, 64>>>(hidden, out, 300, 10);
  gpu::max_element(hidden, hidden + 300);
  cudaFree(hidden);
}
void clear(float* v, int w, int h) {
  dim3 block(16, 16), grid((w + 15) / 16, (h + 15) / 16);
  plane<<<grid, block>>>(v, w, h);
}
