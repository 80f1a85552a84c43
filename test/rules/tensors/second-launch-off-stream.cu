#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void scale(float* v, float by, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= by;
}

static void launch_scale(float* v, float by, int n, cudaStream_t stream) {
  scale<<<(n + 127) / 128, 128, 0, stream>>>(v, by, n); // expect: default-stream
}

void decay(torch::Tensor weight, torch::Tensor momentum, double rate) {
  TORCH_CHECK(weight.is_contiguous() && momentum.is_contiguous());
  auto stream = at::cuda::getCurrentCUDAStream();
  launch_scale(weight.data_ptr<float>(), rate, weight.numel(), stream);
  launch_scale(momentum.data_ptr<float>(), rate, momentum.numel(), /*{*/nullptr/*|stream}*/);
}
