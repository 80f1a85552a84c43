__global__ void positive(int *v) {
  if (v[threadIdx.x] > 0) {
    v[threadIdx.x] = 0;
    __syncthreads();  // expect: divergent-barrier
  }
}
