#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

using Batch = torch::PackedTensorAccessor64<float, 3>;

__device__ float at_step(const Batch& x, int b, int t, int c) { return x[b][t][c]; } // expect: out-of-bounds|missing-bounds-check

__global__ void time_sums(const Batch x, torch::PackedTensorAccessor64<float, 2> out) {
  const int b = blockIdx.y, c = blockIdx.x * blockDim.x + threadIdx.x;
  if (c >= out[b].size(0)) return;
  float sum = 0;
  for (int t = 0; t < x.size(/*{*/2/*|1}*/); t++) sum += at_step(x, b, t, c);
  out[b][c] = sum;
}

torch::Tensor sum_over_time(torch::Tensor x) {
  auto out = torch::empty({x.size(0), x.size(2)}, x.options());
  const dim3 grid((x.size(2) + 63) / 64, x.size(0));
  time_sums<<<grid, 64, 0, at::cuda::getCurrentCUDAStream()>>>(
      x.packed_accessor64<float, 3>(), out.packed_accessor64<float, 2>());
  return out;
}
