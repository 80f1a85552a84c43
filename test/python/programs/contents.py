# analysed: 2
import cupy as cp
from helpers import clear

CODE = """
extern "C" __global__ void total(const float* v, float* sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(sum, v[i]);
}
extern "C" __global__ void twice(float* v) { v[threadIdx.x] *= 2; }
"""
total, twice = cp.RawKernel(CODE, "total"), cp.RawKernel(CODE, "twice")
total((4,), (256,), (cp.ones(1000, "f"), cp.empty(1, "f"), 1000))  # expect: uninitialised-read

a, b, c, d, e = (cp.empty(32, "f") for _ in range(5))
a[:] = 1
b.fill(1)
clear(arrays=[c])
cp.add(a, b, out=d)
view = e.reshape(4, 8)
view += 1
twice((1,), (32,), (a,))
twice((1,), (32,), (b,))
twice((1,), (32,), (c,))
twice((1,), (32,), (d,))
twice((1,), (32,), (e,))
total((4,), (256,), (a, b))  # expect: launch-arguments
