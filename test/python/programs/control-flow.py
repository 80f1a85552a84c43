# analysed: 3
import argparse

import cupy as cp
import numpy as np
from tuning import best_shape

parser = argparse.ArgumentParser()
parser.add_argument("--points", type=int, default=5000)
parser.add_argument("--wide", action="store_true")
args = parser.parse_args()

if args.wide:
    real, dtype, block = "double", np.float64, 128
else:
    real, dtype, block = "float", np.float32, 256

source = "#define BLOCK " + str(block) + "\ntypedef " + real + """ real;
extern "C" __global__ void step(const real* u, real* next, int n) {
    __shared__ real near[BLOCK];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    near[threadIdx.x] = i < n ? u[i] : 0;
    __syncthreads();
    if (i > 0 && i < n - 1) next[i] = u[i - 1] + near[threadIdx.x] + u[i + 1];
}
extern "C" __global__ void halve(const real* from, real* to, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (2 * i < n) to[i] = from[2 * i] + (2 * i + 1 < n ? from[2 * i + 1] : 0);
}
extern "C" __global__ void part(real* v, int first, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) v[first + i] = 0;
}
"""
module = cp.RawModule(code=source)
step, halve, part = (module.get_function(name) for name in ("step", "halve", "part"))


def main():
    n = args.points
    u, spare = cp.zeros(n, dtype), cp.zeros(n, dtype)
    for _ in range(10_000):
        step((n // block + (1 if n % block else 0),), (block,), (u, spare, np.int32(n)))
        u, spare = spare, u
    for first in range(0, n, 1500):
        count = min(1500, n - first)
        part((count // block + 1,), (block,), (u, first, count))
    grid, threads = best_shape(n)
    part(grid, threads, (u, 0, n))
    part((best_shape(n)[0],), (64,), (u[10:], 0, n - 10))
    while n > 1:
        half = (n + 1) // 2
        out = cp.empty(half, dtype)
        halve(((half + 63) // 64,), (64,), (u, out, n))
        u, n = out, half


if __name__ == "__main__":
    main()
