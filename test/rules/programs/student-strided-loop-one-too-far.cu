__global__ void fill(float* v, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i <= n; i += blockDim.x * gridDim.x) {
    v[i] = 1;  // expect: out-of-bounds
  }
}

int main() {
  const int n = 1 << 20;
  float* v;
  cudaMalloc(&v, n * sizeof(float));
  fill<<<349, 256>>>(v, n);
  cudaDeviceSynchronize();
  cudaFree(v);
}
