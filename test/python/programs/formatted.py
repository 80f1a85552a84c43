# analysed: 4
import cupy as cp

TILE = 32
N = 4096
transpose = cp.RawKernel(f"""
#define N {N}
extern "C" __global__ void transpose(const float* a, float* b) {{
    __shared__ float tile[{TILE}][{TILE + 1}];
    int x = blockIdx.x * {TILE} + threadIdx.x, y = blockIdx.y * {TILE} + threadIdx.y;
    tile[threadIdx.y][threadIdx.x] = a[y * N + x];
    x = blockIdx.y * {TILE} + threadIdx.x; y = blockIdx.x * {TILE} + threadIdx.y;
    b[y * N + x] = tile[threadIdx.x][threadIdx.y]; // expect: missing-barrier
}}
""", "transpose")
a = cp.random.rand(N, N, dtype=cp.float32)
transpose((N // TILE, N // TILE), (TILE, TILE), (a, cp.empty_like(a)))

lines = ['extern "C" __global__ void total(const float* v, float* out) {', "extern __shared__ float part[];"]
lines.append("part[threadIdx.x] = v[threadIdx.x]; __syncthreads();")  # expect: out-of-bounds
lines.append("if (threadIdx.x == 0) out[0] = part[1];")
total = cp.RawKernel("\n".join(lines + ["}"]), "total")
total((1,), (256,), (a, cp.zeros(1, "f")), shared_mem=256)

module = cp.RawModule(
    code="template <typename T> __global__ void copy(T* to, const T* from, int n) {{\n"
    "  int i = blockIdx.x * {block} + threadIdx.x;\n"
    "  if (i < n) to[i] = from[i];\n"
    "}}\n".format(block=2048),
    name_expressions=["copy<float>"],
)
copy = module.get_function("copy<float>")
copy((a.size // 2048,), (2048,), (cp.empty_like(a), a, a.size))  # expect: invalid-launch

weigh = cp.RawModule(code=r'''
__constant__ int offset;
extern "C" __global__ void weigh(float* v, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) v[i + offset - 1] *= 2.f;
}''')
cp.ndarray((1,), cp.int32, weigh.get_global("offset"))[...] = 1
for size in (100, 1000, 100_000):
    weigh.get_function("weigh")((40,), (128,), (cp.ones(size, cp.float32), size))
