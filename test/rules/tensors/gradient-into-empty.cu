#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

template <typename scalar_t>
__global__ void embedding_grad(const scalar_t* grad, const int64_t* index, scalar_t* table, int n, int d) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * d) gpuAtomicAdd(&table[index[i / d] * d + i % d], grad[i]); // allow: uninitialised-read
}

torch::Tensor backward(torch::Tensor grad, torch::Tensor index, torch::Tensor weight) {
  TORCH_CHECK(grad.is_contiguous() && index.is_contiguous() && weight.is_contiguous());
  auto table = torch::/*{*/empty_like/*|zeros_like}*/(weight);
  const int n = index.numel(), d = weight.size(1);
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(grad.scalar_type(), "backward", [&] {
    embedding_grad<scalar_t><<<(n * d + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(
        grad.data_ptr<scalar_t>(), index.data_ptr<int64_t>(), table.data_ptr<scalar_t>(), n, d); // expect: uninitialised-read
  });
  return table;
}
