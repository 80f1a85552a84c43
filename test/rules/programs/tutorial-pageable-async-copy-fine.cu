#include <cstdio>
void report(const int *d) {
  int h;
  cudaMemcpyAsync(&h, d, sizeof h, cudaMemcpyDeviceToHost);
  cudaStreamSynchronize(0);
  printf("%d\n", h);
}
