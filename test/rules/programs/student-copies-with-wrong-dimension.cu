#include <cstdlib>
int main(int, char **argv) {
  int m = atoi(argv[1]), k = atoi(argv[2]), n = atoi(argv[3]);
  float *product, *host = (float *)malloc(m * n * sizeof(float));
  cudaMalloc(&product, m * n * sizeof(float));
  cudaMemcpy(host, product, m * k * sizeof(float), cudaMemcpyDeviceToHost);  // expect: size-mismatch
  cudaFree(product);
  free(host);
}
