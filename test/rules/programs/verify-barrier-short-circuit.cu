__global__ void vote(int *p) {
  if (threadIdx.x < 16 && __syncthreads_or(p[threadIdx.x])) p[threadIdx.x] = 0;  // expect: divergent-barrier
}
