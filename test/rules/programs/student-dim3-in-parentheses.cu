__global__ void zero(float *m, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) m[i] = 0;
}
int main() {
  float *m;
  cudaMalloc(&m, sizeof(float) * 1024);
  dim3 grid(4, 1, 0), block(256, 1, 1);
  zero<<<grid, block>>>(m, 1024);  // expect: invalid-launch
  cudaFree(m);
}
