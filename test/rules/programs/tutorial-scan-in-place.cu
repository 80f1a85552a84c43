__global__ void scan(float *data) {
  __shared__ float t[512];
  unsigned i = threadIdx.x;
  t[i] = data[i];
  for (unsigned stride = 1; stride < blockDim.x; stride <<= 1) {
    __syncthreads();
    if (i >= stride) t[i] += t[i - stride];  // expect: missing-barrier
  }
  data[i] = t[i];
}
