__global__ void late(int *p) {
  __shared__ int s[64];
  s[threadIdx.x] = threadIdx.x;
  if (blockIdx.x > 0) p[blockIdx.x * 64 + threadIdx.x] = s[63 - threadIdx.x];  // expect: missing-barrier
}
void run(int *p) { late<<<4, 64>>>(p); }
