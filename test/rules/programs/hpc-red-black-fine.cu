__global__ void relax(float *u, int n, int colour) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x > n - 2 || y > n - 2 || ((x + y) & 1) != colour) return;
  u[y * n + x] = (u[y * n + x - 1] + u[y * n + x + 1] + u[(y - 1) * n + x] + u[(y + 1) * n + x]) / 4;
}
void solve(float *u, int n) {
  for (int it = 0; it < 200; it++) relax<<<dim3((n + 31) / 32, (n + 7) / 8), dim3(32, 8)>>>(u, n, it & 1);
}
