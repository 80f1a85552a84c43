__global__ void sum(const float *in, float *out, int n) {
  extern __shared__ float s[];
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  s[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  int half = blockDim.x / 2;
  while (half != 0) {
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];  // expect: missing-barrier
    half /= 2;
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}
