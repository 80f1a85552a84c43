void run(int n) {
  char *arena;
  cudaMalloc(&arena, n * (sizeof(double) + sizeof(int)));
  double *values = (double *)arena;
  int *keys = (int *)(values + n);
  cudaMemset(keys, 0, n * sizeof(int));
  cudaMemset(values, 0, n * sizeof(double));
  cudaFree(values);
}
