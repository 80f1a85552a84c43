#include <cstdio>
void report(const float *d, cudaStream_t s) {
  float *h;
  cudaHostAlloc(&h, 64 * sizeof(float), cudaHostAllocDefault);
  cudaMemcpyAsync(h, d, 64 * sizeof(float), cudaMemcpyDeviceToHost, s);
  printf("%f\n", h[0]);  // expect: missing-sync
  cudaStreamSynchronize(s);
  cudaFreeHost(h);
}
