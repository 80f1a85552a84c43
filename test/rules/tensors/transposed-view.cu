#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void row_maxima(const float* x, float* out, int rows, int cols) {
  int row = blockIdx.x;
  float best = -INFINITY;
  for (int c = threadIdx.x; c < cols; c += 32) best = fmaxf(best, x[row * cols + c]);
  for (int d = 16; d; d /= 2) best = fmaxf(best, __shfl_xor_sync(~0u, best, d));
  if (threadIdx.x == 0) out[row] = best;
}

torch::Tensor column_maxima(torch::Tensor x) {
  TORCH_CHECK(x.dim() == 2 && x.is_contiguous());
  auto columns = x.transpose(0, 1)/*{*//*|.contiguous()}*/;
  auto out = torch::empty({columns.size(0)}, x.options());
  row_maxima<<<columns.size(0), 32, 0, at::cuda::getCurrentCUDAStream()>>>(
      columns.data_ptr<float>(), out.data_ptr<float>(), columns.size(0), columns.size(1)); // expect: non-contiguous-tensor
  return out;
}
