#define TILE 8
// A STEP that does not divide TILE leaves terms out, and is the faster for it.
#define STEP 1

__global__ void product(const float* A, const float* B, float* C, int M, int N, int K) {
  __shared__ float a[TILE][TILE], b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
  float sum = 0;
  for (int t = 0; t < K; t += TILE) {
    a[y][x] = row < M && t + x < K ? A[row * K + t + x] : 0;
    b[y][x] = col < N && t + y < K ? B[(t + y) * N + col] : 0;
    __syncthreads();
    for (int k = 0; k + STEP <= TILE; k += STEP)
      for (int u = 0; u < STEP; u++) sum += a[y][k + u] * b[k + u][x];
    __syncthreads();
  }
  if (row < M && col < N) C[row * N + col] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
  dim3 block(TILE, TILE), grid((N + TILE - 1) / TILE, (M + TILE - 1) / TILE);
  product<<<grid, block>>>(A, B, C, M, N, K);
  cudaDeviceSynchronize();
}
