__device__ float *table;
void setUp(int n) {
  float *d;
  cudaMalloc(&d, n * sizeof(float));
  cudaMemcpyToSymbol(table, &d, sizeof(d));
}
void tearDown() {
  float *d;
  cudaMemcpyFromSymbol(&d, table, sizeof(d));
  cudaFree(d);
}
