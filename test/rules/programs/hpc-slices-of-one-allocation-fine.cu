struct Parts { float *all, *x, *y; };
void run(int n) {
  char *base;
  cudaMalloc(&base, 2 * n * sizeof(float) + 256);
  float *aligned = (float *)(((size_t)base + 255) & ~255);
  cudaMemset(aligned, 0, n * sizeof(float));
  cudaFree(base);
  float *padded;
  cudaMalloc(&padded, (n + 2) * sizeof(float));
  padded += 1;
  cudaFree(padded - 1);
}
