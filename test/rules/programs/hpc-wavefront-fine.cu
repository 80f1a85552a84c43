#define B 16
__global__ void sweep(int* score, const int* cost, int cols, int diagonal) {
  __shared__ int t[B + 1][B + 1];
  __shared__ int c[B][B];
  int tx = threadIdx.x, corner = cols * B * (diagonal - 1 - blockIdx.x) + B * blockIdx.x;
  if (tx == 0) t[0][0] = score[corner];
  for (int r = 0; r < B; r++) c[r][tx] = cost[corner + cols * (r + 1) + tx + 1];
  t[tx + 1][0] = score[corner + cols * (tx + 1)];  // allow: uncoalesced-access
  t[0][tx + 1] = score[corner + tx + 1];
  __syncthreads();
  for (int m = 0; m < B; m++) {
    if (tx <= m) {
      int x = tx + 1, y = m - tx + 1;
      t[y][x] = max(t[y - 1][x - 1] + c[y - 1][x - 1], max(t[y][x - 1], t[y - 1][x]) - 1);  // allow: bank-conflict
    }
    __syncthreads();
  }
  for (int r = 0; r < B; r++) score[corner + cols * (r + 1) + tx + 1] = t[r + 1][tx + 1];
}
int main(int argc, char** argv) {
  int n = atoi(argv[1]);
  if (n % B != 0) exit(1);
  int cols = n + 1, *score, *cost;
  cudaMalloc(&score, sizeof(int) * cols * cols);
  cudaMalloc(&cost, sizeof(int) * cols * cols);
  dim3 grid, block(B, 1);
  for (int d = 1; d <= n / B; d++) {
    grid.x = d;
    sweep<<<grid, block>>>(score, cost, cols, d);
  }
  cudaFree(score);
  cudaFree(cost);
}
