__global__ void pairs(int *p) {
  __shared__ int s[64];
  s[threadIdx.x / 2] = threadIdx.x;  // expect: missing-barrier
  __syncthreads();
  p[threadIdx.x] = s[threadIdx.x / 2];
}
