#define THREADS 256
__global__ void dot(const float *a, const float *b, float *c, int n) {
  __shared__ float cache[THREADS];
  int i = threadIdx.x + blockIdx.x * blockDim.x;
  if (i >= n) return;  // expect: divergent-barrier
  cache[threadIdx.x] = a[i] * b[i];
  __syncthreads();
  if (0 == threadIdx.x) {
    float sum = 0;
    for (int k = 0; k < THREADS; k++) sum += cache[k];
    atomicAdd(c, sum);
  }
}
