// Adds two matrices on the CPU and on the GPU. With -D SWAPPED, neighbouring threads walk down a column.
#include <cstdio>
#include <vector>

__global__ void addMatrices(const float* a, const float* b, float* sum, int n) {
#ifdef SWAPPED
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
#else
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
#endif
  if (row < n && column < n) sum[row * n + column] = a[row * n + column] + b[row * n + column];
}

static void addOnCpu(const std::vector<float>& a, const std::vector<float>& b, std::vector<float>& sum) {
  for (size_t i = 0; i < sum.size(); i++) sum[i] = a[i] + b[i];
}

int main() {
  const int n = 6144;
  const size_t bytes = sizeof(float) * n * n;
  std::vector<float> a(n * n, 1.0f), b(n * n, 2.0f), expected(n * n), sum(n * n);
  addOnCpu(a, b, expected);

  float *deviceA, *deviceB, *deviceSum;
  cudaMalloc(&deviceA, bytes);
  cudaMalloc(&deviceB, bytes);
  cudaMalloc(&deviceSum, bytes);
  cudaMemcpy(deviceA, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(deviceB, b.data(), bytes, cudaMemcpyHostToDevice);
  const dim3 block(32, 8), grid(n / 32, n / 8);
  addMatrices<<<grid, block>>>(deviceA, deviceB, deviceSum, n);
  cudaMemcpy(sum.data(), deviceSum, bytes, cudaMemcpyDeviceToHost);
  cudaFree(deviceA);
  cudaFree(deviceB);
  cudaFree(deviceSum);
  puts(sum == expected ? "PASS" : "FAIL");
  return sum != expected;
}
