__global__ void uniform(int *p, int n) {
  __shared__ int go;
  int g = blockIdx.x * blockDim.x + threadIdx.x;
  if (g / blockDim.x == 1) __syncthreads();
  if (g - threadIdx.x < n) __syncthreads();
  if (threadIdx.x == 0) go = p[blockIdx.x];
  __syncthreads();
  if (go) __syncthreads();
  while (__syncthreads_count(threadIdx.x < n) > 3) n /= 2;
}
