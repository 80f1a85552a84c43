#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

template <typename scalar_t>
__global__ void mask_upper(at::PackedTensorAccessor32<scalar_t, 2, at::RestrictPtrTraits> scores) {
  int col = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y * 8 + threadIdx.y;
  if (col >= scores.size(1)/*{*//*| || row >= scores.size(0)}*/) return;
  scores[row][col] = col > row ? 0 : scores[row][col]; // expect: missing-bounds-check
}

void causal(at::Tensor scores) {
  dim3 grid(at::ceil_div<int64_t>(scores.size(1), 32), at::ceil_div<int64_t>(scores.size(0), 8));
  AT_DISPATCH_FLOATING_TYPES(scores.scalar_type(), "causal", ([&] {
    mask_upper<scalar_t><<<grid, dim3(32, 8), 0, at::cuda::getCurrentCUDAStream()>>>(
        scores.packed_accessor32<scalar_t, 2, at::RestrictPtrTraits>());
  }));
}
