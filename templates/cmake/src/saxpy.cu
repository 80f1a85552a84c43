// All the CUDA code lives here, behind a plain C++ function.
#include <cstdio>
#include <cstdlib>

#include "saxpy.h"

#define CUDA_CHECK(call)                                                              \
  do {                                                                                \
    cudaError_t status = (call);                                                      \
    if (status != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      exit(EXIT_FAILURE);                                                             \
    }                                                                                 \
  } while (0)

__global__ void saxpyKernel(float a, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

void saxpy(float a, const float* x, float* y, int n) {
  if (n <= 0) return;  // A grid of no blocks is an error.

  const size_t bytes = n * sizeof(float);
  float *deviceX, *deviceY;
  CUDA_CHECK(cudaMalloc(&deviceX, bytes));
  CUDA_CHECK(cudaMalloc(&deviceY, bytes));
  CUDA_CHECK(cudaMemcpy(deviceX, x, bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(deviceY, y, bytes, cudaMemcpyHostToDevice));

  saxpyKernel<<<(n + 255) / 256, 256>>>(a, deviceX, deviceY, n);
  CUDA_CHECK(cudaGetLastError());

  CUDA_CHECK(cudaMemcpy(y, deviceY, bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(deviceX));
  CUDA_CHECK(cudaFree(deviceY));
}
