__global__ void scale(float *v) { v[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }
static size_t roundUp(size_t n, size_t to) { return n % to ? n + to - n % to : n; }
void run(const float *host, size_t n) {
  size_t padded = roundUp(n, 192);
  float *v;
  cudaMalloc(&v, padded * sizeof(float));
  cudaMemcpy(v, host, n * sizeof(float), cudaMemcpyHostToDevice);
  scale<<<padded / 192, 192>>>(v);
  cudaFree(v);
}
