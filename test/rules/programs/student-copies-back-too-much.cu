#include <cstdlib>
void run(int n) {
  int blocks = (n + 255) / 256;
  float *sums, *host = (float *)malloc(n * sizeof(float));
  cudaMalloc(&sums, blocks * sizeof(float));
  cudaMemcpy(host, sums, n * sizeof(float), cudaMemcpyDeviceToHost);  // expect: size-mismatch
  cudaFree(sums);
  free(host);
}
