# analysed: 1
import torch
from torch.utils.cpp_extension import load_inline
src = r"""
#include <torch/extension.h>
#include <ATen/cuda/CUDAContext.h>
#include <c10/cuda/CUDAException.h>
__global__ void pool(const float* x, float* y, int L, int O) {
  int o = blockIdx.x * 128 + threadIdx.x; size_t b = blockIdx.y;
  if (o < O) y[b * O + o] = fmaxf(x[b * L + 2 * o], x[b * L + 2 * o + 1]); // expect: missing-bounds-check
}
torch::Tensor run(torch::Tensor x) {
  x = x.contiguous(); int B = x.size(0), L = x.size(1);
  int O = (L + 1) / 2;
  auto y = torch::empty({B, O}, x.options());
  pool<<<dim3((O + 127) / 128, B), 128, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), y.data_ptr<float>(), L, O);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return y;
}
"""
ext = load_inline("e", cpp_sources="torch::Tensor run(torch::Tensor);", cuda_sources=src, functions=["run"])
print(ext.run(torch.randn(8, 1001, device="cuda")))
