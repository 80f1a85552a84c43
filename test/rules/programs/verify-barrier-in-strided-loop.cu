__global__ void strided(float *v, int n) {
  __shared__ float s[128];
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    s[threadIdx.x] = v[i];
    __syncthreads();  // expect: divergent-barrier
    v[i] = s[threadIdx.x ^ 1];
    __syncthreads();  // allow: divergent-barrier
  }
}
void run(float *v, int n) { strided<<<8, 128>>>(v, n); }
