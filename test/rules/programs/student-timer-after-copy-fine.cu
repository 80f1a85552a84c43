#include <cstdio>
#include <ctime>
__global__ void work(float *v) { v[threadIdx.x] += 1; }
void measure(float *v, float *h) {
  clock_t t0 = clock();
  work<<<1, 256>>>(v);
  cudaMemcpy(h, v, 256 * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%ld\n", clock() - t0);
}
