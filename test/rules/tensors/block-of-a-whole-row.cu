#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

#define DISPATCH_CASES(...) \
  AT_DISPATCH_CASE(at::ScalarType::Float, __VA_ARGS__) AT_DISPATCH_CASE(at::ScalarType::Half, __VA_ARGS__)
#define DISPATCH_FLOATS(TYPE, NAME, ...) AT_DISPATCH_SWITCH(TYPE, NAME, DISPATCH_CASES(__VA_ARGS__))

template <typename scalar_t>
__global__ void gate(scalar_t* __restrict__ out, const scalar_t* __restrict__ input, const int d) {
  const int64_t token = blockIdx.x;
  for (int64_t i = threadIdx.x; i < d; i += blockDim.x)
    out[token * d + i] = input[token * 2 * d + i] * input[token * 2 * d + d + i];
}

void gated(torch::Tensor& out, torch::Tensor& input) {
  TORCH_CHECK(out.is_contiguous() && input.is_contiguous());
  int d = input.size(-1) / 2;
  int64_t tokens = input.numel() / input.size(-1);
  dim3 grid(tokens), block(/*{*/d/*|std::min(d, 1024)}*/);
  const at::cuda::OptionalCUDAGuard device_guard(device_of(input));
  const cudaStream_t stream = at::cuda::getCurrentCUDAStream();
  DISPATCH_FLOATS(input.scalar_type(), "gate", [&] {
    gate<scalar_t><<<grid, block, 0, stream>>>(out.data_ptr<scalar_t>(), input.data_ptr<scalar_t>(), d); // expect: invalid-launch
  });
}
