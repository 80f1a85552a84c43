#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void brighten(float* image, int height, int width) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] *= 2;
}

void brighten_(torch::Tensor image) {
  TORCH_CHECK(image.is_contiguous());
  int height = image.size(0), width = image.size(1);
  dim3 grid(/*{*/(height + 15) / 16, (width + 15) / 16/*|(width + 15) / 16, (height + 15) / 16}*/);
  brighten<<<grid, dim3(16, 16), 0, at::cuda::getCurrentCUDAStream()>>>(image.data_ptr<float>(), height, width); // expect: incomplete-grid
}
