int main() {
  int rows = 4, columns = 256;
  float *table;
  cudaMalloc(&table, rows * columns * sizeof(float));
  cudaMemset(table, 0, rows * columns);  // expect: size-mismatch
  cudaFree(table);
}
