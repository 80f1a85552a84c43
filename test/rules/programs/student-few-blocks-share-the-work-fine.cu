#include <cstdlib>
__global__ void clear(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] = 0;
}
void run(float* v, int n) {
  if (n <= 4096) clear<<<4, (n + 3) / 4>>>(v, n);
}
