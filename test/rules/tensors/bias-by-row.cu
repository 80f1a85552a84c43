#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

template <typename T>
__global__ void add_bias(T* x, const T* bias, int rows, int cols) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  int r = blockIdx.y;
  if (c < cols) x[r * cols + c] += bias[/*{*/r/*|c}*/]; // expect: out-of-bounds|missing-bounds-check
}

void add_bias_(at::Tensor& x, const at::Tensor& bias) {
  if (!x.is_contiguous() || !bias.is_contiguous()) throw std::invalid_argument("strides");
  if (x.dim() != 2 || bias.numel() != x.sizes()[1]) throw std::invalid_argument("shapes");
  const int64_t rows = x.sizes()[0], cols = x.sizes()[1];
  auto stream = c10::cuda::getCurrentCUDAStream().stream();
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, x.scalar_type(), "add_bias", [&] {
    add_bias<<<dim3((cols + 127) / 128, rows), 128, 0, stream>>>(
        x.data_ptr<scalar_t>(), bias.data_ptr<scalar_t>(), rows, cols);
  });
}
