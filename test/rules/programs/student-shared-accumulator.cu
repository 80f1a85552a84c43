__global__ void total(const int *v, int *out) {
  __shared__ int sum;
  if (!threadIdx.x) sum = 0;
  __syncthreads();
  sum = sum + v[threadIdx.x];  // expect: missing-barrier
  __syncthreads();
  if (!threadIdx.x) *out = sum;
}
