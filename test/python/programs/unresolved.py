# analysed: 2
"""Only documentation: __global__ void example(float* v) { v[-1] = 0; }"""
import os

import cupy as cp
from elsewhere import compile_it, minify, make_source
from torch.utils.cpp_extension import load_inline

# __global__ void old(float* v) { v[-1] = 0; }
cp.RawKernel(make_source(), "made")  # skipped
cp.RawKernel(f"""
extern "C" __global__ void sized(float* v) {{ // skipped
    v[threadIdx.x - {os.environ["SHIFT"]}] = 0;
}}""", "sized")
cp.RawKernel(minify('__global__ void small(float* v) { v[0] = 0; }'), "small")  # skipped

compile_it("""
__global__ void handed_on(float* v) {
    if (threadIdx.x < 16) __syncthreads(); // expect: divergent-barrier
}""")

if False:
    cp.RawKernel('extern "C" __global__ void turned_off(float* v) { v[threadIdx.x] = 0; }', "turned_off")

NEVER_FILLED = """
__global__ void generic(%(T)s* v) { v[0] = 0; } // skipped
"""


def wrapper(source):
    return load_inline("any", "", [source])
