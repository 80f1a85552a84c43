#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void count_labels(const int64_t* labels, int* counts, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&counts[labels[i]], 1);
}

torch::Tensor bincount(torch::Tensor labels, int64_t classes) {
  labels = labels.contiguous();
  auto options = torch::TensorOptions().dtype(torch::kInt32)/*{*//*|.device(labels.device())}*/;
  torch::Tensor counts = torch::zeros({classes}, options);
  int n = labels.numel();
  count_labels<<<(n + 255) / 256, 256, 0, at::cuda::getCurrentCUDAStream()>>>(
      labels.data_ptr<int64_t>(), counts.data_ptr<int>(), n); // expect: host-pointer-on-device
  return counts;
}
