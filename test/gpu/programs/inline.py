import sys

import torch
from torch.utils.cpp_extension import load_inline

CUDA = r"""
__global__ void twice(float* x, int n) {  // definition
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;  // access
}

void go(torch::Tensor x, int n) { twice<<<(n + 255) / 256, 256>>>(x.data_ptr<float>(), n); }

void hoard() {
  void* block;
  cudaMalloc(&block, 1 << 20);
}
"""

extension = load_inline("twice", "void go(torch::Tensor x, int n); void hoard();", CUDA, functions=["go", "hoard"])
x = torch.ones(1000, device="cuda")
extension.go(x, 1024 if "overrun" in sys.argv else 1000)  # launch
if "leak" in sys.argv:
    extension.hoard()  # leak
print(x.sum().item())
