#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void relu(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = fmaxf(in[i], 0.f);
}

torch::Tensor activate(torch::Tensor x) {
  TORCH_CHECK(x.dim() == 2 && x.is_contiguous());
  auto y = torch::empty_like(x);
  const int blocks = (x./*{*/size(0)/*|numel()}*/ + 255) / 256;
  relu<<<blocks, 256, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), y.data_ptr<float>(), x.numel()); // expect: incomplete-grid
  return y;
}
