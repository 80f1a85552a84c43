// C = A * B with cuBLAS. By hand, build it with: nvcc main.cu -lcublas
#include <cublas_v2.h>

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

#define CUBLAS_CHECK(call)                                                               \
  do {                                                                                   \
    cublasStatus_t status = (call);                                                      \
    if (status != CUBLAS_STATUS_SUCCESS) {                                               \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cublasGetStatusString(status)); \
      exit(EXIT_FAILURE);                                                                \
    }                                                                                    \
  } while (0)

int main() {
  // A is m x k, B is k x n and C is m x n, each stored row by row.
  const int m = 300, n = 400, k = 500;

  // Small whole numbers keep every sum exact, so the two results can be compared with ==.
  std::vector<float> a(m * k), b(k * n), c(m * n);
  for (int i = 0; i < m * k; i++) a[i] = i % 7 - 3;
  for (int i = 0; i < k * n; i++) b[i] = i % 11 - 5;

  float *deviceA, *deviceB, *deviceC;
  CUDA_CHECK(cudaMalloc(&deviceA, a.size() * sizeof(float)));
  CUDA_CHECK(cudaMalloc(&deviceB, b.size() * sizeof(float)));
  CUDA_CHECK(cudaMalloc(&deviceC, c.size() * sizeof(float)));
  CUDA_CHECK(cudaMemcpy(deviceA, a.data(), a.size() * sizeof(float), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(deviceB, b.data(), b.size() * sizeof(float), cudaMemcpyHostToDevice));

  cublasHandle_t handle;
  CUBLAS_CHECK(cublasCreate(&handle));

  // cuBLAS reads column by column, so it sees each matrix transposed. Asking for B * A then gives C row by row.
  const float alpha = 1.0f, beta = 0.0f;
  CUBLAS_CHECK(
      cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &alpha, deviceB, n, deviceA, k, &beta, deviceC, n));

  CUDA_CHECK(cudaMemcpy(c.data(), deviceC, c.size() * sizeof(float), cudaMemcpyDeviceToHost));
  CUBLAS_CHECK(cublasDestroy(handle));
  CUDA_CHECK(cudaFree(deviceA));
  CUDA_CHECK(cudaFree(deviceB));
  CUDA_CHECK(cudaFree(deviceC));

  for (int row = 0; row < m; row++) {
    for (int col = 0; col < n; col++) {
      float expected = 0;
      for (int i = 0; i < k; i++) expected += a[row * k + i] * b[i * n + col];
      if (c[row * n + col] != expected) {
        printf("FAIL: C[%d][%d] is %g on the GPU and %g on the CPU\n", row, col, c[row * n + col], expected);
        return 1;
      }
    }
  }
  printf("PASS: the %d x %d product equals the CPU's\n", m, n);
  return 0;
}
