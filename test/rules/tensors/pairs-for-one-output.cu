#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void min_and_max(const __half* x, const __half* y, __half* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[2 * i] = __hmin(x[i], y[i]); // expect: out-of-bounds
  out[2 * i + 1] = __hmax(x[i], y[i]); // allow: out-of-bounds
}

torch::Tensor bounds(torch::Tensor x, torch::Tensor y) {
  TORCH_CHECK(x.scalar_type() == torch::kHalf && x.sizes() == y.sizes());
  x = x.contiguous().view({-1});
  y = y.contiguous();
  auto out = /*{*/torch::empty_like(x)/*|torch::empty({x.size(0), 2}, x.options())}*/;
  int n = x.size(0);
  min_and_max<<<(n + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(
      (const __half*)x.data_ptr(), (const __half*)y.data_ptr(), reinterpret_cast<__half*>(out.data_ptr()), n);
  return out;
}
