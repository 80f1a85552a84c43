// Sums an array: each thread sums a share, each block joins its threads' sums, and one atomic a block joins the rest.
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#define CUDA_CHECK(call)                                                              \
  do {                                                                                \
    cudaError_t status = (call);                                                      \
    if (status != cudaSuccess) {                                                      \
      fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status)); \
      exit(EXIT_FAILURE);                                                             \
    }                                                                                 \
  } while (0)

constexpr int THREADS = 256;  // A power of two, so that halving reaches 1.

__global__ void sum(const unsigned* values, unsigned long long* total, int n) {
  __shared__ unsigned long long partial[THREADS];

  unsigned long long mine = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) mine += values[i];
  partial[threadIdx.x] = mine;
  __syncthreads();

  for (int half = THREADS / 2; half > 0; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();  // Outside the if: every thread must reach it.
  }

  // A barrier does not order blocks, so they meet through an atomic.
  if (threadIdx.x == 0) atomicAdd(total, partial[0]);
}

int main() {
  const int n = 10000000;
  std::vector<unsigned> values(n);
  for (int i = 0; i < n; i++) values[i] = i % 1009;

  unsigned* deviceValues;
  unsigned long long* deviceTotal;
  CUDA_CHECK(cudaMalloc(&deviceValues, n * sizeof(unsigned)));
  CUDA_CHECK(cudaMalloc(&deviceTotal, sizeof(unsigned long long)));
  CUDA_CHECK(cudaMemcpy(deviceValues, values.data(), n * sizeof(unsigned), cudaMemcpyHostToDevice));
  CUDA_CHECK(cudaMemset(deviceTotal, 0, sizeof(unsigned long long)));

  sum<<<1024, THREADS>>>(deviceValues, deviceTotal, n);
  CUDA_CHECK(cudaGetLastError());

  unsigned long long total;
  CUDA_CHECK(cudaMemcpy(&total, deviceTotal, sizeof(total), cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(deviceValues));
  CUDA_CHECK(cudaFree(deviceTotal));

  const unsigned long long expected = std::accumulate(values.begin(), values.end(), 0ull);
  if (total != expected) {
    printf("FAIL: the sum is %llu on the GPU and %llu on the CPU\n", total, expected);
    return 1;
  }
  printf("PASS: the sum is %llu on both\n", total);
  return 0;
}
