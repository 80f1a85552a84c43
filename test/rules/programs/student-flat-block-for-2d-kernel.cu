__global__ void zero(float *m, int n) {
  int c = blockIdx.x * blockDim.x + threadIdx.x, r = blockIdx.y * blockDim.y + threadIdx.y;
  if (r < n && c < n) m[r * n + c] = 0;
}
void run(float *m) {
  dim3 block = (16, 16), grid = (8, 8);
  zero<<<grid, block>>>(m, 128);  // expect: incomplete-grid
}
