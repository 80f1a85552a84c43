# analysed: 3
import timeit
from functools import cached_property

import cupy as cp
import torch
from cupyx.profiler import benchmark

CODE = """
extern "C" __global__ void add(const float* a, float* b, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) b[i] += a[i]; // expect: out-of-bounds
}
extern "C" __global__ void zero(float* v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = 0;
}
extern "C" __global__ void fill(float* v, int rows, int columns) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < columns && y < rows) v[y * columns + x] = 1;
}
"""


class Kernels:
    @cached_property
    def add(self):
        return cp.RawKernel(CODE, "add")


n = 3000
x = cp.ones(n, cp.float32)
benchmark(Kernels().add, ((12,), (256,), (x, cp.ones(n // 2, cp.float32), n)), n_repeat=20)

zero = cp.RawKernel(CODE, "zero")
timeit.timeit(lambda: zero((12,), (256,), (x, n)), number=10)
n = 1_000_000

fill = torch.cuda._compile_kernel(CODE, "fill")
image = torch.empty(100, 300, device="cuda")
fill(grid=(7, 19, 1), block=(16, 16, 1), args=[image, *image.shape])  # expect: incomplete-grid
