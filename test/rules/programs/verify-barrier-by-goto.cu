__global__ void jump(int *p) {
  if (threadIdx.x > 3) goto out;
  __syncthreads();  // expect: divergent-barrier
out:
  p[threadIdx.x] = 1;
}
