void run(int n) {
  float **rows = (float **)malloc(n * sizeof(float *));
  for (int i = 0; i < n; i++) cudaMalloc(&rows[i], 400);
  float **table;
  cudaMalloc(&table, n * sizeof(float *));
  cudaMemcpy(table, rows, n * sizeof(float *), cudaMemcpyHostToDevice);
  for (int i = 0; i < n; i++) cudaFree(rows[i]);
  cudaFree(table);
  free(rows);
}
