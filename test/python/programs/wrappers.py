# analysed: 4
import math
import textwrap
from string import Template

import cupy


def build(body, name, **values):
    code = Template(textwrap.dedent(body)).substitute(**values)
    return cupy.RawKernel(code, name, options=("-std=c++17", "-DRADIUS=1"))


class Blur:
    BLOCK = (32, 8)

    def __init__(self, dtype="float"):
        self.kernel = build("""
            extern "C" __global__ void blur(const ${T}* in, ${T}* out, int h, int w) {
                int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
                if (x < RADIUS || x >= w - RADIUS || y >= h) return;
                out[y * w + x] = in[y * w + x - RADIUS] + in[y * w + x + RADIUS];
            }""", "blur", T=dtype)

    def __call__(self, image):
        h, w = image.shape
        out = cupy.empty_like(image)
        grid = tuple(math.ceil(size / each) for size, each in zip((w, h), self.BLOCK))
        self.kernel(grid, self.BLOCK, (image, out, h, w))
        return out


RELU = build("""
    extern "C" __global__ void relu(float* v, long long n) {
        long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x;
        if (i <= n) v[i] = fmaxf(v[i], 0.f); // expect: out-of-bounds
    }""", "relu")


def relu(v):
    RELU((-(-v.size // 128),), (128,), (v, v.size))


FILL = build("""
    extern "C" __global__ void fill(float* v, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) v[i] = 1.f;
    }""", "fill")


def fill(v):
    FILL(grid=(v.size // 128,), block=(128,), args=(v, v.size))  # expect: incomplete-grid


WHOLE = build("""
    extern "C" __global__ void whole(float* v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 1.f; }
    """, "whole")


def whole_blocks(v):
    if v.size % 128 != 0:
        raise ValueError("pad it first")
    WHOLE((v.size // 128,), (128,), (v,))


def asserted(v):
    assert len(v) % 64 == 0
    WHOLE((len(v) // 64,), (64,), (v,))


def padded(n):
    blocks = (n + 127) // 128
    v = cupy.zeros(blocks * 128, "float32")
    WHOLE((blocks,), (128,), (v,))
    return v[:n]
