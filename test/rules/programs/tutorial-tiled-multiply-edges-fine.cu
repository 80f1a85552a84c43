#define TILE 16
__global__ void multiply(const float *A, const float *B, float *C, int M, int K, int N) {
  __shared__ float As[TILE][TILE], Bs[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * TILE + ty, col = blockIdx.x * TILE + tx;
  float sum = 0;
  for (int p = 0; p < (K - 1) / TILE + 1; ++p) {
    As[ty][tx] = row < M && p * TILE + tx < K ? A[row * K + p * TILE + tx] : 0;
    Bs[ty][tx] = col < N && p * TILE + ty < K ? B[(p * TILE + ty) * N + col] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; ++k) sum += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  if (row < M && col < N) C[row * N + col] = sum;
}
void run(const float *A, const float *B, float *C, int M, int K, int N) {
  multiply<<<dim3((N + TILE - 1) / TILE, (M + TILE - 1) / TILE), dim3(TILE, TILE)>>>(A, B, C, M, K, N);
}
