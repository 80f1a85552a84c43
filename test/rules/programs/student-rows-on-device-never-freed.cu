#include <cstdlib>
int main() {
  float **rows = (float **)malloc(20 * sizeof(float *)), **table;
  cudaMalloc(&table, 20 * sizeof(float *));
  for (int i = 0; i < 20; i++) cudaMalloc(&rows[i], 1200);  // expect: memory-leak
  cudaMemcpy(table, rows, 20 * sizeof(float *), cudaMemcpyHostToDevice);
  cudaFree(table);
  free(rows);
}
