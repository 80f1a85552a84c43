#define B 256
#define IN_RANGE(x, lo, hi) ((x) >= (lo) && (x) <= (hi))
__global__ void climb(int rounds, const int *src, int *dst, int cols) {
  __shared__ int prev[B], next[B];
  int t = threadIdx.x, x = (B - 2 * rounds) * blockIdx.x - rounds + t;
  bool valid = IN_RANGE(x, 0, cols - 1), done = false;
  prev[t] = valid ? src[x] : 1 << 20;
  __syncthreads();
  for (int r = 0; r < rounds; r++) {
    done = IN_RANGE(t, r + 1, B - r - 2) && valid;
    if (done) next[t] = min(prev[t - 1], min(prev[t], prev[t + 1]));
    __syncthreads();
    if (r == rounds - 1) break;
    if (done) prev[t] = next[t];
    __syncthreads();
  }
  if (done) dst[x] = next[t];
}
void run(const int *src, int *dst, int cols) {
  int inner = B - 2 * 5;
  climb<<<cols / inner + (cols % inner == 0 ? 0 : 1), B>>>(5, src, dst, cols);
}
