__global__ void alias(float *p) {
  extern __shared__ float a[];
  extern __shared__ float b[];
  a[threadIdx.x] = p[threadIdx.x];
  b[63 - threadIdx.x] = threadIdx.x;  // expect: missing-barrier
  __syncthreads();
  p[threadIdx.x] = a[threadIdx.x];
}
void run(float *p) { alias<<<1, 64, 512>>>(p); }
