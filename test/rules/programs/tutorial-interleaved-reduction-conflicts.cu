__global__ void sum(const int *in, int *out) {
  __shared__ int s[1024];
  s[threadIdx.x] = in[blockIdx.x * 1024 + threadIdx.x];
  __syncthreads();
  for (unsigned step = 1; step < blockDim.x; step *= 2) {
    int at = 2 * step * threadIdx.x;
    if (at < blockDim.x) s[at] += s[at + step];  // expect: bank-conflict
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}
void run(const int *in, int *out) { sum<<<8, 1024>>>(in, out); }
