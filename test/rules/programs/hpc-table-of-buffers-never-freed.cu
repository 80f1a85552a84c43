void run(int n) {
  float **levels = new float *[n];
  for (int i = 0; i < n; i++) cudaMalloc(levels + i, 400);  // expect: memory-leak
  for (int i = 0; i < n; i++) cudaMemset(levels[i], 0, 400);
  delete[] levels;
}
