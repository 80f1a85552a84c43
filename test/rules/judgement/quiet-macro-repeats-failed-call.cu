#include <cstdio>
#define TRY(call) if (call != cudaSuccess) printf("%d %s\n", call, cudaGetErrorString(call))
void scratch(size_t bytes) {
  void* p;
  TRY(cudaMalloc(&p, bytes));
  cudaFree(p);
}
