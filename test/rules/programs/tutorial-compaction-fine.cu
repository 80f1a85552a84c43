__global__ void keepPositive(const int *in, int *out, int *count, int n) {
  __shared__ int local, base;
  int i = blockIdx.x * blockDim.x + threadIdx.x, slot = -1;
  if (threadIdx.x == 0) local = 0;
  __syncthreads();
  if (i < n && in[i] > 0) slot = atomicAdd(&local, 1);
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(count, local);
  __syncthreads();
  if (slot >= 0) out[base + slot] = in[i];
}
