__global__ void fold(int *in, int *out) {
  int *mine = in + blockIdx.x * blockDim.x;
  for (int s = blockDim.x / 2; s > 0; s >>= 1) {
    if (threadIdx.x < s) mine[threadIdx.x] += mine[threadIdx.x + s];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = mine[0];
}
