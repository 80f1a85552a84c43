#include <cstdlib>
#include <vector>
float **makeTable(int count) {
  std::vector<float *> rows(count);
  for (int i = 0; i < count; i++) cudaMalloc(&rows[i], 1200);
  float **table;
  cudaMalloc(&table, count * sizeof(float *));
  cudaMemcpy(table, rows.data(), count * sizeof(float *), cudaMemcpyHostToDevice);
  return table;
}
int main() {
  float **first = makeTable(20), **second = makeTable(20);
  float **rows = (float **)malloc(20 * sizeof(float *));
  cudaMemcpy(rows, first, 20 * sizeof(float *), cudaMemcpyDeviceToHost);
  for (int i = 0; i < 20; i++) cudaFree(rows[i]);
  for (int i = 0; i < 20; i++) {
    float *row;
    cudaMemcpy(&row, second + i, sizeof row, cudaMemcpyDeviceToHost);  // allow: transfer-in-loop
    cudaFree(row);
  }
  cudaFree(first);
  cudaFree(second);
  free(rows);
}
