#include <stdlib.h>
void both(float **host, float **device, int n) {
  *host = (float *)malloc(n * sizeof(float));
  cudaMalloc(device, n * sizeof(float));
}
int main() {
  float *h, *d;
  both(&h, &d, 64);
  h[0] = 1;
  cudaMemcpy(d, h, 64 * sizeof(float), cudaMemcpyHostToDevice);
  free(h);
  cudaFree(d);
}
