#include <cstdio>
__global__ void step(int *v) { v[threadIdx.x]++; }
int main() {
  int *d;
  cudaMalloc(&d, 128);
  for (int i = 0; i < 3; i++) {
    step<<<1, 32>>>(d);  // expect: use-after-free
    cudaFree(d);  // expect: double-free
  }
}
