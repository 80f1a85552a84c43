#include <torch/extension.h>
__global__ void twice(float* v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2;
}
inline void needDense(at::ArrayRef<at::Tensor> all) {
  for (const at::Tensor& each : all) TORCH_CHECK(each.is_contiguous(), "must be dense");
}
void run(torch::Tensor a, torch::Tensor b, torch::Tensor c, torch::Tensor d) {
  needDense({a, b, c, d});
  twice<<<(d.numel() + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(d.data_ptr<float>(), d.numel());
}
