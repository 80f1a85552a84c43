#include <cstdio>

__global__ void add(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += x[i];
}

void prefetch(const float* data, size_t bytes, bool toHost) {
#if CUDART_VERSION >= 13000
  cudaMemPrefetchAsync(data, bytes, {toHost ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, 0}, 0);
#else
  cudaMemPrefetchAsync(data, bytes, toHost ? cudaCpuDeviceId : 0);
#endif
}

// With any argument, it prefetches.
int main(int count, char**) {
  const int n = 1 << 24;
  const size_t bytes = n * sizeof(float);
  float *x, *y;
  cudaMallocManaged(&x, bytes);  // x
  cudaMallocManaged(&y, bytes);  // y
  for (int i = 0; i < n; i++) x[i] = y[i] = 1;

  if (count > 1) prefetch(x, bytes, false), prefetch(y, bytes, false);
  add<<<n / 256, 256>>>(x, y, n);  // launch
  if (count > 1) prefetch(y, bytes, true);
  if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return 1;

  double sum = 0;
  for (int i = 0; i < n; i++) sum += y[i];  // read
  printf("%g\n", sum / n);
  cudaFree(x);
  cudaFree(y);
}
