// C = A * B for square matrices. Each block stages tiles of A and B in shared memory,
// so that a value read once from global memory serves TILE threads.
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

constexpr int TILE = 16;

__global__ void matmul(const float* a, const float* b, float* c, int n) {
  __shared__ float tileA[TILE][TILE];
  __shared__ float tileB[TILE][TILE];

  // threadIdx.x chooses the column, so that neighbouring threads touch neighbouring addresses.
  int col = blockIdx.x * TILE + threadIdx.x;
  int row = blockIdx.y * TILE + threadIdx.y;

  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    // Threads outside the matrix store zeros instead of returning: all must reach both barriers.
    int colA = start + threadIdx.x;
    int rowB = start + threadIdx.y;
    tileA[threadIdx.y][threadIdx.x] = row < n && colA < n ? a[row * n + colA] : 0.0f;
    tileB[threadIdx.y][threadIdx.x] = rowB < n && col < n ? b[rowB * n + col] : 0.0f;
    __syncthreads();  // The tiles are full.

    for (int k = 0; k < TILE; k++) sum += tileA[threadIdx.y][k] * tileB[k][threadIdx.x];
    __syncthreads();  // Everyone has read them, so the next round may overwrite them.
  }
  if (row < n && col < n) c[row * n + col] = sum;
}

// The reference, and the baseline for a CPU-to-GPU speed-up. Not inlined, so that it can be timed. c starts as zeros.
__noinline__ void multiplyOnCpu(const float* a, const float* b, float* c, int n) {
  for (int row = 0; row < n; row++)
    for (int k = 0; k < n; k++)
      for (int col = 0; col < n; col++) c[row * n + col] += a[row * n + k] * b[k * n + col];
}

int main() {
  const int n = 1000;
  const size_t bytes = sizeof(float) * n * n;

  // Small whole numbers keep every sum exact, so the two results can be compared with ==.
  std::vector<float> a(n * n), b(n * n), c(n * n);
  for (int i = 0; i < n * n; i++) {
    a[i] = i % 7 - 3;
    b[i] = i % 11 - 5;
  }

  float *deviceA, *deviceB, *deviceC;
  CUDA_CHECK(cudaMalloc(&deviceA, bytes));
  CUDA_CHECK(cudaMalloc(&deviceB, bytes));
  CUDA_CHECK(cudaMalloc(&deviceC, bytes));
  CUDA_CHECK(cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice));

  dim3 block(TILE, TILE);
  dim3 grid((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
  matmul<<<grid, block>>>(deviceA, deviceB, deviceC, n);
  CUDA_CHECK(cudaGetLastError());

  CUDA_CHECK(cudaMemcpy(c.data(), deviceC, bytes, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(deviceA));
  CUDA_CHECK(cudaFree(deviceB));
  CUDA_CHECK(cudaFree(deviceC));

  std::vector<float> expected(n * n);
  multiplyOnCpu(a.data(), b.data(), expected.data(), n);
  for (int i = 0; i < n * n; i++) {
    if (c[i] != expected[i]) {
      printf("FAIL: C[%d][%d] is %g on the GPU and %g on the CPU\n", i / n, i % n, c[i], expected[i]);
      return 1;
    }
  }
  printf("PASS: the %d x %d product equals the CPU's\n", n, n);
  return 0;
}
