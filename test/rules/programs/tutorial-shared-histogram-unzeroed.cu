__global__ void histogram(const unsigned char *text, long n, unsigned *bins) {
  __shared__ unsigned local[256];
  local[threadIdx.x] = 0;
  for (long i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += blockDim.x * gridDim.x)
    atomicAdd(&local[text[i]], 1);  // expect: missing-barrier
  __syncthreads();
  atomicAdd(bins + threadIdx.x, local[threadIdx.x]);
}
void run(const unsigned char *text, unsigned *bins) { histogram<<<32, 256>>>(text, 100000, bins); }
