#include <cstdlib>
int main(int, char **argv) {
  int rows = atoi(argv[1]), columns = atoi(argv[2]), shown = atoi(argv[3]), parts = atoi(argv[4]);
  if (shown > rows) return 1;
  float *table, *host = (float *)malloc(rows * columns * sizeof(float));
  cudaMalloc(&table, rows * columns * sizeof(float));
  cudaMemcpy(host, table, shown * columns * sizeof(float), cudaMemcpyDeviceToHost);
  cudaMemcpy(host, table, columns * sizeof(float), cudaMemcpyDeviceToHost);
  cudaMemcpy(host, table, rows / parts * columns * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(table);
  free(host);
}
