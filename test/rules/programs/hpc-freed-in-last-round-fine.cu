void run(int n) {
  float *d = nullptr;
  for (int i = 0; i < n; i++) {
    if (i == 0) cudaMalloc(&d, 128);
    cudaMemset(d, 0, 128);
    if (i == n - 1) cudaFree(d);
  }
}
