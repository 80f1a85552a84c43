# analysed: 4
import cupy as cp
import torch
from helpers import blocks_for, load_points, round_up, tuned_block

module = cp.RawModule(code=r"""
extern "C" __global__ void guarded(float* v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = 0;
}
extern "C" __global__ void whole(float* v) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
extern "C" __global__ void rows(const float* m, float* sums, int height, int width) {
    __shared__ float part[256];
    float sum = 0;
    for (int x = threadIdx.x; x < width; x += blockDim.x) sum += m[blockIdx.x * (size_t)width + x];
    part[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x == 0) sums[blockIdx.x] = part[0] + part[blockDim.x - 1];
}
extern "C" __global__ void grey(const unsigned char* rgb, unsigned char* out, int h, int w) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) out[y * w + x] = rgb[3 * (y * w + x) + 2];
}""")
guarded, whole, rows, grey = map(module.get_function, ["guarded", "whole", "rows", "grey"])

n = 5000
guarded((blocks_for(n),), (256,), (cp.zeros(n, "f"), n))
guarded(((n + 255) // 256,), (256,), (cp.zeros(round_up(n), "f"), n))
guarded((round_up(n) // 256,), (256,), (cp.zeros(n, "f"), n))
whole((round_up(n) // 256,), (256,), (cp.zeros(round_up(n), "f"),))
padded = cp.pad(load_points(), (0, 120))
whole((padded.size // 256,), (256,), (padded,))
guarded((padded.size // 256,), (256,), (padded, padded.size))
guarded((padded.size // 256,), (256,), (padded, n))
rows((10,), (tuned_block(),), (cp.ones((10, n), "f"), cp.empty(10, "f"), 10, n))


def row_sums(m: torch.Tensor):
    sums = m.new_empty(m.shape[:-1])
    height = m.numel() // m.size(-1)
    rows((height,), (256,), (m.data_ptr(), sums.data_ptr(), height, m.size(-1)))


def to_grey(image):
    h, w = image.shape[:2]
    grey(((w + 15) // 16, (h + 15) // 16), (16, 16), (image, cp.empty((h, w), cp.uint8), h, w))


def any_block(v, threads):
    guarded(((v.size + threads - 1) // threads,), (threads,), (v, v.size))


def given_length(v, n):
    guarded(((n + 255) // 256,), (256,), (v, n))


def from_list(values):
    v = cp.asarray(values, dtype=cp.float32)
    guarded(((len(values) + 255) // 256,), (256,), (v, len(values)))
