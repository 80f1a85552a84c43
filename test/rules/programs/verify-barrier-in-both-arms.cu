__global__ void arms(int *p) {
  if (threadIdx.x % 2) {
    p[threadIdx.x] = 1;
    __syncthreads();  // expect: divergent-barrier
  } else {
    __syncthreads();  // allow: divergent-barrier
  }
}
