#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

constexpr int kThreads = 256;

__global__ void block_sums(const float* x, float* partial, int n) {
  __shared__ float s[kThreads];
  int i = blockIdx.x * kThreads + threadIdx.x;
  s[threadIdx.x] = i < n ? x[i] : 0.f;
  __syncthreads();
  for (int d = kThreads / 2; d > 0; d >>= 1) {
    if (threadIdx.x < d) s[threadIdx.x] += s[threadIdx.x + d];
    __syncthreads();
  }
  if (threadIdx.x == 0) partial[blockIdx.x] = s[0]; // expect: out-of-bounds|missing-bounds-check
}

at::Tensor total(const at::Tensor& input) {
  const auto x = input.is_contiguous() ? input : input.contiguous();
  const int n = x.numel();
  const int blocks = (n + kThreads - 1) / kThreads;
  auto partial = x.new_empty({/*{*/n / kThreads/*|blocks}*/});
  block_sums<<<blocks, kThreads, 0, at::cuda::getCurrentCUDAStream()>>>(
      x.const_data_ptr<float>(), partial.mutable_data_ptr<float>(), n);
  return partial.sum();
}
