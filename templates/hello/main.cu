// A first kernel: every thread prints where it is and writes down its index in the grid.
#include <cstdio>
#include <cstdlib>

#define CUDA_CHECK(call)                                                              \
  do {                                                                                \
    cudaError_t status = (call);                                                      \
    if (status != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      exit(EXIT_FAILURE);                                                             \
    }                                                                                 \
  } while (0)

__global__ void hello(int* indices) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  printf("Hello from thread %u of block %u, number %d in the grid\n", threadIdx.x, blockIdx.x, i);
  indices[i] = i;
}

int main() {
  const int blocks = 2, threads = 4, n = blocks * threads;
  int* deviceIndices;
  CUDA_CHECK(cudaMalloc(&deviceIndices, n * sizeof(int)));

  hello<<<blocks, threads>>>(deviceIndices);
  CUDA_CHECK(cudaGetLastError());

  // The copy waits for the kernel, and so lets it print.
  int indices[n];
  CUDA_CHECK(cudaMemcpy(indices, deviceIndices, n * sizeof(int), cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(deviceIndices));

  for (int i = 0; i < n; i++) {
    if (indices[i] != i) {
      printf("FAIL: element %d is %d\n", i, indices[i]);
      return 1;
    }
  }
  printf("PASS: all %d threads ran\n", n);
  return 0;
}
