template <bool IsMax> __device__ float first(float v) {
  __shared__ float part[2];
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = v;
  __syncthreads();
  return IsMax ? fmaxf(part[0], part[1]) : part[0] + part[1];
}
__device__ float second(float v) {
  __shared__ float part[2];
  if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = v;
  __syncthreads();
  return part[0] * part[1];
}
__global__ void normalise(float* v) { v[threadIdx.x] = second(first<false>(first<true>(v[threadIdx.x]))); }
void run(float* v) { normalise<<<1, 64>>>(v); }
