import sys

import cupy as cp

scale = cp.RawKernel(
    r"""
    extern "C" __global__ void scale(float* x, int n, long long offset) {  // definition
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) x[i + offset] *= 2;  // access
    }
    """,
    "scale",
)
squared_difference = cp.ElementwiseKernel("T x, T y", "T z", "z = (x - y) * (x - y)", "squared_difference")

x = cp.ones(1000, dtype=cp.float32)
n = 1024 if "overrun" in sys.argv else 1000
block = 2048 if "large-block" in sys.argv else 256
scale((4,), (block,), (x, cp.int32(n), cp.int64(1 << 40 if "far" in sys.argv else 0)))  # launch
print(float(squared_difference(x, x - 1).sum()))
