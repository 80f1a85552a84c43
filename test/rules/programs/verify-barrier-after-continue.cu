__global__ void skip(int *p) {
  for (int r = 0; r < 4; r++) {
    if (threadIdx.x == r) continue;
    p[threadIdx.x] += r;
    __syncthreads();  // expect: divergent-barrier
  }
}
