# analysed: 2
import numpy as np
import pycuda.driver as cuda
from pycuda.compiler import SourceModule

module = SourceModule("""
__global__ void fill(float* x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = 1.f; }
__global__ void wipe(float* x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = 0.f; }
""")
n = 1000
short = cuda.mem_alloc(n)  # expect: size-mismatch
module.get_function("fill")(short, np.int32(n), block=(256, 1, 1), grid=(4, 1))
whole = cuda.mem_alloc(4 * n)
module.get_function("wipe")(whole, np.int32(n), block=(400, 1, 1), grid=(round(n / 400), 1))  # expect: incomplete-grid
