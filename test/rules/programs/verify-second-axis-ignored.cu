__global__ void rows(float *p) {
  __shared__ float s[16];
  s[threadIdx.x] = p[threadIdx.y * 16 + threadIdx.x];  // expect: missing-barrier
  __syncthreads();
  p[threadIdx.y * 16 + threadIdx.x] = s[threadIdx.x];
}
void run(float *p) { rows<<<1, dim3(16, 16)>>>(p); }
