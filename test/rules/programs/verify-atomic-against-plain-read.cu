__global__ void ticket(int *out) {
  __shared__ int next;
  if (threadIdx.x == 0) next = 0;
  __syncthreads();
  atomicAdd(&next, 1);
  out[threadIdx.x] = next;  // expect: missing-barrier
}
