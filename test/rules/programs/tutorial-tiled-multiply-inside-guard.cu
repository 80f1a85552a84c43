#define TILE 16
__global__ void multiply(const float *A, const float *B, float *C, int n) {
  __shared__ float As[TILE][TILE], Bs[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  if (row < n && col < n) {
    float sum = 0;
    for (int p = 0; p < n / TILE; ++p) { // expect: incomplete-grid
      As[ty][tx] = A[row * n + p * TILE + tx];
      Bs[ty][tx] = B[(p * TILE + ty) * n + col];
      __syncthreads();  // expect: divergent-barrier
      for (int k = 0; k < TILE; ++k) sum += As[ty][k] * Bs[k][tx];
      __syncthreads();  // allow: divergent-barrier
    }
    C[row * n + col] = sum;
  }
}
void run(const float *A, const float *B, float *C) {
  multiply<<<dim3(7, 7), dim3(TILE, TILE)>>>(A, B, C, 100);
}
