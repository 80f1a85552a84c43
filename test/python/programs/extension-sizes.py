# analysed: 2
import torch
from torch.utils.cpp_extension import load_inline

SOURCE = r"""
#include <ATen/cuda/CUDAContext.h>
#define CHECK(x) TORCH_CHECK(x.is_cuda() && x.is_contiguous())
__global__ void quads(float4* v) { v[blockIdx.x * blockDim.x + threadIdx.x] = make_float4(0, 0, 0, 0); }
void clear(torch::Tensor v) {
    CHECK(v);
    quads<<<(v.numel() / 4 + STEP - 1) / STEP, STEP, 0, at::cuda::getCurrentCUDAStream()>>>((float4*)v.data_ptr<float>());
}
__global__ void ones(float* v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 1; } // expect: missing-bounds-check
void fill(torch::Tensor v) {
    CHECK(v);
    ones<<<(v.numel() + STEP - 1) / STEP, STEP, 0, at::cuda::getCurrentCUDAStream()>>>(v.data_ptr<float>());
}
"""
ext = load_inline("sizes", "void clear(torch::Tensor); void fill(torch::Tensor);", SOURCE, ["clear", "fill"],
                  extra_cuda_cflags=["-O3", "-DSTEP=128"])
ext.clear(torch.empty(64, 1024, device="cuda"))
ext.fill(torch.empty(300).cuda())
