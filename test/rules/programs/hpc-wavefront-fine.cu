#define BS 16
__global__ void align(const int *score, int *out) {
  __shared__ int h[BS + 1][BS + 1];
  int t = threadIdx.x;
  if (t == 0) h[0][0] = 0;
  h[t + 1][0] = h[0][t + 1] = -t;
  __syncthreads();
  for (int d = 0; d < 2 * BS - 1; d++) {
    int x = t + 1, y = d - t + 1;
    if (y >= 1 && y <= BS) h[y][x] = max(h[y - 1][x - 1] + score[t], max(h[y][x - 1], h[y - 1][x]) - 1);  // allow: bank-conflict
    __syncthreads();
  }
  for (int y = 0; y < BS; y++) out[y * BS + t] = h[y + 1][t + 1];
}
void run(const int *score, int *out) { align<<<1, BS>>>(score, out); }
