void clear(int n) {
  int *bins;
  cudaMalloc(&bins, n * sizeof(int));
  cudaMemset(bins, 0, n);  // expect: size-mismatch
  cudaFree(bins);
}
