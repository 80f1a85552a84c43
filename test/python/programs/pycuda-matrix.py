# analysed: 2
import numpy as np
import pycuda.autoinit
import pycuda.driver as drv
from pycuda import compiler, gpuarray

template = """
__global__ void square(float *a, float *c)
{
    int at = threadIdx.y * %(SIZE)s + threadIdx.x;
    c[at] = a[at] * a[at] + (at %% 2);
}

__global__ void shift(float *dest, const float *src, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) dest[i] = src[i + 1]; // expect: out-of-bounds
}
"""
SIZE = 16
mod = compiler.SourceModule(template % {"SIZE": SIZE})

a = np.random.randn(SIZE, SIZE).astype(np.float32)
a_gpu = gpuarray.to_gpu(a)
c_gpu = drv.mem_alloc(a.nbytes)
mod.get_function("square")(a_gpu, c_gpu, block=(SIZE, SIZE, 1))

src = np.random.rand(400).astype("float32")
dest = np.zeros_like(src)
shift = mod.get_function("shift")
shift(drv.Out(dest), drv.In(src), np.int32(src.size), block=(128, 1, 1), grid=(int(np.ceil(src.size / 128)), 1))
