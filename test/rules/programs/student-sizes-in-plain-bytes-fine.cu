int main() {
  const int rows = 4, columns = 256;
  float *table, row[columns] = {};
  int *flags, first;
  cudaMalloc(&table, rows * columns * sizeof(float));
  cudaMalloc(&flags, 4 * sizeof(int));
  cudaMemcpy(table, row, columns * 4, cudaMemcpyHostToDevice);
  cudaMemset(table, 0, columns * 4);
  cudaMemset(flags, 0, 4);
  cudaMemcpy(&first, flags, 4, cudaMemcpyDeviceToHost);
  cudaFree(table);
  cudaFree(flags);
  return first;
}
