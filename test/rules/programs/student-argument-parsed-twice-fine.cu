#include <cstdlib>
__global__ void clear(int *v, int n) {
  int i = blockIdx.x * 16 + threadIdx.x;
  if (i < n) v[i] = 0;
}
int main(int argc, char **argv) {
  if (argc < 2 || atoi(argv[1]) % 16 != 0) exit(1);
  int n = atoi(argv[1]), *v;
  cudaMalloc(&v, n * sizeof(int));
  clear<<<n / 16, 16>>>(v, n);
  cudaDeviceSynchronize();
  cudaFree(v);
}
