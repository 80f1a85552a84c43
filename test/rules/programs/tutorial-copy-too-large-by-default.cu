#include <cstdlib>
int main(int argc, char **argv) {
  int n = 1 << 24, width = 1024, *sums;
  if (argc > 1) width = atoi(argv[1]);
  int blocks = (n - 1) / width + 1, *host = (int *)malloc(blocks * sizeof(int));
  cudaMalloc(&sums, blocks * sizeof(int));
  cudaMemcpy(host, sums, n * sizeof(int), cudaMemcpyDeviceToHost);  // expect: size-mismatch
  cudaFree(sums);
  free(host);
}
