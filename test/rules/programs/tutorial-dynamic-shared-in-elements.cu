__global__ void reverse(int *d, int n) {
  extern __shared__ int s[];
  int t = threadIdx.x;
  s[t] = d[t];  // expect: out-of-bounds|missing-bounds-check
  __syncthreads();
  d[t] = s[n - t - 1];  // allow: out-of-bounds|missing-bounds-check
}
void run(int *d) { reverse<<<1, 64, 64>>>(d, 64); }  // allow: size-mismatch|invalid-launch
