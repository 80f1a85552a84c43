#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void square(const float* in, float* out, int64_t n) {
  int64_t i = blockIdx.x * (int64_t)blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}

torch::Tensor squared(const torch::Tensor& x) {
  auto dense = x.contiguous();
  auto out = torch::empty_like(/*{*/x/*|dense}*/);
  square<<<(x.numel() + 511) / 512, 512, 0, at::cuda::getCurrentCUDAStream()>>>(
      dense.data_ptr<float>(), out.data_ptr<float>(), x.numel()); // expect: non-contiguous-tensor
  return out;
}
