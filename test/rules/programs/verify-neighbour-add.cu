__global__ void shift(int *A, int offset) {
  __shared__ int s[257];
  s[threadIdx.x] = A[threadIdx.x];
  __syncthreads();
  s[threadIdx.x] += s[threadIdx.x + 1];  // expect: missing-barrier
}
