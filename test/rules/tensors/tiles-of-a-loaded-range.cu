#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void segment_norms(const int* offsets, const float* values, float* out) {
  __shared__ float tile[128];
  const int begin = offsets[blockIdx.x], end = offsets[blockIdx.x + 1];
  float sum = 0;
  for (int base = begin; base < end; base += 128) {
    if (base + threadIdx.x < end) tile[threadIdx.x] = values[base + threadIdx.x]; // expect: missing-barrier
    __syncthreads();
    for (int j = 0; j < min(128, end - base); j++) sum += tile[j] * threadIdx.x;
    /*{*//*|__syncthreads();}*/
  }
  out[blockIdx.x * 128 + threadIdx.x] = sum;
}

torch::Tensor norms(torch::Tensor offsets, torch::Tensor values) {
  TORCH_CHECK(offsets.dim() == 1 && offsets.is_contiguous() && values.is_contiguous());
  const int segments = offsets.size(0) - 1;
  auto out = torch::empty({segments, 128}, values.options());
  segment_norms<<<segments, 128, 0, at::cuda::getCurrentCUDAStream()>>>(
      offsets.data_ptr<int>(), values.data_ptr<float>(), out.data_ptr<float>());
  return out;
}
