#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void centre(float* x, const float* means, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] -= means[i % 3];
}

void centre_(torch::Tensor x) {
  TORCH_CHECK(x.is_contiguous());
  auto means = torch::tensor({0.485f, 0.456f, 0.406f}/*{*//*|, x.options()}*/);
  centre<<<(x.numel() + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(
      x.data_ptr<float>(), means.data_ptr<float>(), x.numel()); // expect: host-pointer-on-device
}
