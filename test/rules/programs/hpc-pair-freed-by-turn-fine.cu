#include <cstdlib>
__global__ void step(const int *from, int *to) { to[threadIdx.x] = from[threadIdx.x]; }
int *run(int steps) {
  int *pair[2], current = 0;
  cudaMalloc(&pair[0], 128);
  cudaMalloc(&pair[1], 128);
  cudaMemset(pair[0], 0, 128);
  for (int t = 0; t < steps; t++) {
    step<<<1, 32>>>(pair[current], pair[1 - current]);
    current = 1 - current;
  }
  cudaFree(pair[1 - current]);
  return pair[current];
}
