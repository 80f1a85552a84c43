__global__ void zero(float *m, int n) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < n && c < n) m[r * n + c] = 0;
}
int main() {
  int n = 512;
  float *m;
  cudaMalloc(&m, sizeof(float) * n * n);
  dim3 threads, blocks;
  threads.x = threads.y = 64;
  blocks.x = blocks.y = n / 64;
  zero<<<blocks, threads>>>(m, n);  // expect: invalid-launch
  cudaFree(m);
}
