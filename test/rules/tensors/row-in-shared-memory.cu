#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void reverse_rows(float* x, int cols) {
  extern __shared__ float row[];
  float* own = x + blockIdx.x * cols;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) row[c] = own[c]; // expect: out-of-bounds
  __syncthreads();
  for (int c = threadIdx.x; c < cols; c += blockDim.x) own[c] = row[cols - 1 - c]; // allow: out-of-bounds
}

void reverse_(torch::Tensor x) {
  TORCH_CHECK(x.dim() == 2 && x.is_contiguous() && x.size(1) <= 8192);
  const size_t bytes = x.size(1)/*{*//*| * sizeof(float)}*/;
  reverse_rows<<<x.size(0), 256, bytes, at::cuda::getCurrentCUDAStream()>>>(x.data_ptr<float>(), x.size(1));
}
