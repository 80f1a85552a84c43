#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void find_nan(const float* x, int* found, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    if (isnan(x[i])) *found = 1;
}

bool has_nan(const torch::Tensor& x) {
  TORCH_CHECK(x.device().is_cuda() && x.is_contiguous());
  auto found = torch::zeros({1}, x.options().dtype(at::kInt));
  find_nan<<<64, 256, 0, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), found.data_ptr<int>(), x.numel());
  return found/*{*//*|.cpu()}*/.data_ptr<int>()[0] != 0; // expect: device-pointer-on-host
}
