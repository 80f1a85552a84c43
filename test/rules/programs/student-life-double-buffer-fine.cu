__global__ void life(const char *now, char *next, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  int alive = -now[y * w + x];
  for (int j = -1; j <= 1; j++)
    for (int i = -1; i <= 1; i++) alive += now[(y + j + h) % h * w + (x + i + w) % w];
  next[y * w + x] = alive == 3 || (alive == 2 && now[y * w + x]);
}
int main() {
  char *board[2];
  for (int b = 0; b < 2; b++) cudaMalloc(&board[b], 50 * 30);
  for (int g = 0; g < 100; g++) life<<<dim3(2, 4), dim3(32, 8)>>>(board[g % 2], board[(g + 1) % 2], 50, 30);
  for (int b = 0; b < 2; b++) cudaFree(board[b]);
}
