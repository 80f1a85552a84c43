#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void scatter_add(const float* src, const int64_t* index, float* out, int n) {
  CUDA_KERNEL_LOOP(i, n) { atomicAdd(out + index[i], src[i]); }
}

torch::Tensor scatter(torch::Tensor src, torch::Tensor index, int64_t size) {
  TORCH_CHECK(src.is_cuda() && src.is_contiguous() && index.is_contiguous());
  TORCH_CHECK_EQ(src.numel(), index.numel());
  cudaStream_t stream = at::cuda::getCurrentCUDAStream();
  auto out = at::empty({size}, src.options());
  cudaMemsetAsync(out.data_ptr<float>(), 0, size/*{*//*| * sizeof(float)}*/, stream); // expect: size-mismatch
  scatter_add<<<128, 256, 0, stream>>>(src.data_ptr<float>(), index.data_ptr<int64_t>(), out.data_ptr<float>(), src.numel());
  return out;
}
