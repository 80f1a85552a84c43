# analysed: 1
import cupy as cp
import numpy as np

scale = cp.RawKernel(r"""
extern "C" __global__ void scale(float* x, const float a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) x[i] *= a;
}""", "scale")

n, factor = 1000, 2.0
x = cp.ones(n, "f")
scale((4,), (256,), (x, np.float32(factor), n))
scale((4,), (256,), (cp.asarray(np.ones(n, "<f4")), cp.float32(2), np.int64(n)))
scale((4,), (256,), (cp.random.rand(n).astype(cp.float32), 0, int(1e3)))
scale((4,), (256,), (cp.random.rand(n), np.float32(2), n))  # expect: launch-arguments
scale((4,), (256,), (np.ones(n, np.float32), np.float32(2), n))  # expect: launch-arguments
scale((4,), (256,), (x, factor, n))  # expect: launch-arguments
scale((4,), (256,), (x, 2, n))  # expect: launch-arguments
scale((4,), (256,), (x, np.float32(2), np.float32(n)))  # expect: launch-arguments
