#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

__global__ void invert(unsigned char* out, const unsigned char* in, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  for (int c = 0; c < 3; c++) {
    int at = (c * height + y) * width + x;
    out[at] = 255 - in[at]; // expect: out-of-bounds
  }
}

torch::Tensor inverted(torch::Tensor image) {
  assert(image.device().type() == torch::kCUDA);
  assert(image.dtype() == torch::kByte && image.is_contiguous());
  const auto height = image.size(1), width = image.size(2);
  auto result = torch::empty({/*{*/1/*|3}*/, height, width}, torch::dtype(torch::kByte).device(image.device()));
  dim3 block(32, 8), grid((width + 31) / 32, (height + 7) / 8);
  invert<<<grid, block, 0, at::cuda::getCurrentCUDAStream()>>>(
      result.data_ptr<unsigned char>(), image.data_ptr<unsigned char>(), width, height);
  return result;
}
