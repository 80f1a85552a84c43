#define B 256
#define WITHIN(x, lo, hi) ((x) >= (lo) && (x) <= (hi))
int rows, cols, height;
__global__ void path(int steps, const int* wall, const int* src, int* dst, int cols, int first, int border) {
  __shared__ int prev[B], next[B];
  int tx = threadIdx.x, left = (B - steps * 2) * blockIdx.x - border, x = left + tx;
  int lo = left < 0 ? -left : 0, hi = left + B > cols ? cols - 1 - left : B - 1;
  int w = max(tx - 1, lo), e = min(tx + 1, hi);
  if (WITHIN(x, 0, cols - 1)) prev[tx] = src[x];
  __syncthreads();
  bool done;
  for (int i = 0; i < steps; i++) {
    done = false;
    if (WITHIN(tx, i + 1, B - i - 2) && WITHIN(tx, lo, hi)) {
      done = true;
      next[tx] = min(prev[w], min(prev[tx], prev[e])) + wall[cols * (first + i) + x];
    }
    __syncthreads();
    if (i == steps - 1) break;
    if (done) prev[tx] = next[tx];
    __syncthreads();
  }
  if (done) dst[x] = next[tx];
}
int main(int argc, char** argv) {
  if (argc != 4) exit(0);
  cols = atoi(argv[1]); rows = atoi(argv[2]); height = atoi(argv[3]);
  int small = B - height * 2, blocks = cols / small + (cols % small == 0 ? 0 : 1);
  int *wall, *line[2], src = 1, dst = 0;
  cudaMalloc((void**)&line[0], sizeof(int) * cols);
  cudaMalloc((void**)&line[1], sizeof(int) * cols);
  cudaMalloc((void**)&wall, sizeof(int) * (rows * cols - cols));
  for (int t = 0; t < rows - 1; t += height) {
    int swap = src; src = dst; dst = swap;
    path<<<blocks, B>>>(min(height, rows - t - 1), wall, line[src], line[dst], cols, t, height);
  }
  cudaFree(wall); cudaFree(line[0]); cudaFree(line[1]);
}
