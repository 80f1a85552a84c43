#include <cstdio>
void save(FILE *out, const char *d, size_t half) {
  char *h;
  cudaMallocHost(&h, 2 * half);
  cudaMemcpy(h, d, half, cudaMemcpyDeviceToHost);
  cudaMemcpyAsync(h + half, d + half, half, cudaMemcpyDeviceToHost);
  fwrite(h, 1, half, out);
  fwrite(h + half, 1, half, out);  // expect: missing-sync
  cudaFreeHost(h);
}
