__global__ void relax(int *d, int n, int k) {
  int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y;
  if (j >= n) return;
  int through = d[i * n + k] + d[k * n + j];
  if (through < d[i * n + j]) d[i * n + j] = through;
}
void run(int *d, int n) {
  for (int k = 0; k < n; k++) relax<<<dim3((n + 127) / 128, n), 128>>>(d, n, k);
}
