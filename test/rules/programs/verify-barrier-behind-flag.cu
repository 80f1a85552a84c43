__global__ void maybe(int *p, int careful) {
  __shared__ int s[64];
  s[threadIdx.x] = p[threadIdx.x];
  if (careful) __syncthreads();
  p[threadIdx.x] = s[63 - threadIdx.x];  // expect: missing-barrier
}
void run(int *p) { maybe<<<1, 64>>>(p, 0); }
