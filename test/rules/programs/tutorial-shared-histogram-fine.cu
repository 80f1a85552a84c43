__global__ void histogram(const unsigned char *text, long n, unsigned *bins) {
  __shared__ unsigned local[256];
  local[threadIdx.x] = 0;
  __syncthreads();
  for (long i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += blockDim.x * gridDim.x) atomicAdd(&local[text[i]], 1);
  __syncthreads();
  atomicAdd(bins + threadIdx.x, local[threadIdx.x]);
}
