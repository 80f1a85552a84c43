__global__ void zero(float *m, int rows, int cols) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y;
  if (c < cols) m[r * cols + c] = 0;  // expect: index-overflow
}
int main() {
  const int rows = 60000, cols = 60000;
  float *m;
  cudaMalloc(&m, sizeof(float) * rows * cols);
  zero<<<dim3((cols + 255) / 256, rows), 256>>>(m, rows, cols);
  cudaFree(m);
}
