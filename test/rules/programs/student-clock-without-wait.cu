#include <stdio.h>
#include <sys/time.h>
double cpuSecond() {
  struct timeval tp;
  gettimeofday(&tp, NULL);
  return tp.tv_sec + tp.tv_usec * 1e-6;
}
__global__ void work(float *v) { v[blockIdx.x * 256 + threadIdx.x] += 1; }
int main() {
  float *v;
  cudaMalloc(&v, 1024 * 256 * sizeof(float));
  double start = cpuSecond();
  work<<<1024, 256>>>(v);
  double elapsed = cpuSecond() - start;  // expect: missing-sync
  printf("%f\n", elapsed);
  cudaFree(v);
}
