// Every thread says where it is in the grid.
#include <cstdio>

__global__ void hello() {
  printf("Hello from thread %u of block %u\n", threadIdx.x, blockIdx.x);
}

int main() {
  hello<<<2, 4>>>();

  // A launch returns at once. Without the wait, the program would end before the GPU printed anything.
  cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  if (status != cudaSuccess) {
    fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    return 1;
  }
  return 0;
}
