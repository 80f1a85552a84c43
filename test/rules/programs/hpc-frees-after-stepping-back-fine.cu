void run(int n, int ghosts) {
  float *cells;
  cudaMalloc(&cells, (n + 2 * ghosts) * sizeof(float));
  cells += ghosts;
  cudaMemset(cells, 0, n * sizeof(float));
  cudaFree(cells - ghosts);
}
