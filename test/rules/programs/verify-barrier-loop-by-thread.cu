__global__ void rounds(int *p) {
  int k = threadIdx.x;
  while (k > 0) {
    __syncthreads();  // expect: divergent-barrier
    k >>= 1;
  }
}
