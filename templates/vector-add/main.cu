// The five steps of a CUDA program: allocate, copy in, launch, copy out, free.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CUDA_CHECK(call)                                                              \
  do {                                                                                \
    cudaError_t status = (call);                                                      \
    if (status != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      exit(EXIT_FAILURE);                                                             \
    }                                                                                 \
  } while (0)

__global__ void vectorAdd(const float* a, const float* b, float* sum, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // The grid is rounded up to whole blocks, so the last threads have no element.
  if (i < n) sum[i] = a[i] + b[i];
}

// The reference, and the baseline for a CPU-to-GPU speed-up. Not inlined, so that it can be timed.
__noinline__ void addOnCpu(const float* a, const float* b, float* sum, int n) {
  for (int i = 0; i < n; i++) sum[i] = a[i] + b[i];
}

int main() {
  const int n = 1000000;
  const size_t bytes = n * sizeof(float);
  std::vector<float> a(n), b(n), sum(n);
  for (int i = 0; i < n; i++) {
    a[i] = i % 1000;
    b[i] = i % 7;
  }

  // 1. Allocate on the GPU.
  float *deviceA, *deviceB, *deviceSum;
  CUDA_CHECK(cudaMalloc(&deviceA, bytes));
  CUDA_CHECK(cudaMalloc(&deviceB, bytes));
  CUDA_CHECK(cudaMalloc(&deviceSum, bytes));

  // 2. Copy the input there.
  CUDA_CHECK(cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice));

  // 3. Launch one thread for each element.
  const int threads = 256;
  const int blocks = (n + threads - 1) / threads;
  vectorAdd<<<blocks, threads>>>(deviceA, deviceB, deviceSum, n);
  CUDA_CHECK(cudaGetLastError());

  // 4. Copy the result back. This waits for the kernel.
  CUDA_CHECK(cudaMemcpy(sum.data(), deviceSum, bytes, cudaMemcpyDeviceToHost));

  // 5. Free.
  CUDA_CHECK(cudaFree(deviceA));
  CUDA_CHECK(cudaFree(deviceB));
  CUDA_CHECK(cudaFree(deviceSum));

  std::vector<float> expected(n);
  addOnCpu(a.data(), b.data(), expected.data(), n);
  for (int i = 0; i < n; i++) {
    if (sum[i] != expected[i]) {
      printf("FAIL: element %d is %g on the GPU and %g on the CPU\n", i, sum[i], expected[i]);
      return 1;
    }
  }
  printf("PASS: %d sums equal the CPU's\n", n);
  return 0;
}
