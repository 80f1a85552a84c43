__global__ void fold(float *v) {
  __shared__ float s[128];
  s[threadIdx.x] = v[blockIdx.x * 128 + threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) v[blockIdx.x] = s[0] + s[1];  // expect: global-race
}
void run(float *v) { fold<<<16, 128>>>(v); }
