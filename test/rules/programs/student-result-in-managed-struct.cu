#include <cstdio>
struct Result { int count; float mean; };
__global__ void tally(Result *r) { atomicAdd(&r->count, 1); }
int main() {
  Result *r;
  cudaMallocManaged(&r, sizeof(Result));
  r->count = 0;
  tally<<<4, 64>>>(r);
  printf("%d\n", r->count);  // expect: missing-sync
  cudaDeviceSynchronize();
  cudaFree(r);
}
