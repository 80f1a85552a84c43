__device__ float blockSum(float x) {
  static __shared__ float part[32];
  for (int o = 16; o > 0; o /= 2) x += __shfl_xor_sync(0xffffffff, x, o);
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = x;  // expect: missing-barrier
  __syncthreads();
  x = threadIdx.x % 32 < blockDim.x / 32 ? part[threadIdx.x % 32] : 0;
  for (int o = 16; o > 0; o /= 2) x += __shfl_xor_sync(0xffffffff, x, o);
  return x;
}
__global__ void normalise(float *v) {
  float x = v[threadIdx.x], mean = blockSum(x) / 256;
  v[threadIdx.x] = (x - mean) * rsqrtf(blockSum((x - mean) * (x - mean)) / 256);
}
void run(float *v) { normalise<<<1, 256>>>(v); }
