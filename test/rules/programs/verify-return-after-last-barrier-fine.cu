__global__ void tail(const int *in, int *out, int n) {
  __shared__ int s[256];
  if (blockIdx.x * 256 >= n) return;
  int i = blockIdx.x * 256 + threadIdx.x;
  s[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  if (i >= n) return;
  out[i] = s[threadIdx.x ^ 1];
}
