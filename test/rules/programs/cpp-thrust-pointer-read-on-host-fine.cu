#include <thrust/device_ptr.h>
#include <thrust/execution_policy.h>
float run() {
  float *raw;
  cudaMalloc(&raw, 128);
  thrust::device_ptr<float> a(raw);
  thrust::device_ptr<float> b = thrust::device_pointer_cast(raw);
  a[1] = 2;
  float sum = a[0] + *a + b[0] + *(a + 1);
  thrust::copy(thrust::device, raw, raw + 8, raw + 8);
  std::vector<float> h(a, a + 8);
  std::copy(a, a + 8, h.begin());
  cudaFree(raw);
  return sum;
}
