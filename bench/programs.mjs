// Writes CUDA programs of a given length: correct kernels of eight usual kinds, each launched by its own host function.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import path from "node:path";

const PRELUDE = `#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                         \\
  do {                                                      \\
    cudaError_t status = (call);                            \\
    if (status != cudaSuccess) {                            \\
      fprintf(stderr, "%s\\n", cudaGetErrorString(status));  \\
      exit(1);                                              \\
    }                                                       \\
  } while (0)

__device__ inline float warpSum(float value) {
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}
`;

const line = (size, block) => ({ count: size, launch: `(${size} + ${block - 1}) / ${block}, ${block}`, size });
const square = (size, tile) => ({
  count: `${size} * ${size}`,
  launch: `dim3((${size} + ${tile - 1}) / ${tile}, (${size} + ${tile - 1}) / ${tile}), dim3(${tile}, ${tile})`,
  size,
});

// Every kernel and every host function holds a literal `0.5f`, which the benchmark's edits rewrite.
const KINDS = [
  (name, { size, block }) => ({
    ...line(size * 100, block),
    code: `__global__ void ${name}(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 0.5f * in[i] + out[i];
}`,
  }),
  (name, { size, block }) => ({
    ...line(size * 1000, block),
    launch: `128, ${block}`,
    code: `__global__ void ${name}(const float* __restrict__ in, float* __restrict__ out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    const float x = in[i];
    out[i] = 0.5f * x * (1.0f + tanhf(0.7978f * (x + 0.0447f * x * x * x)));
  }
}`,
  }),
  (name, { size, tile }) => ({
    ...square(size, tile),
    arguments: `<${tile}>`,
    code: `template <int TILE>
__global__ void ${name}(const float* in, float* out, int n) {
  __shared__ float left[TILE][TILE];
  __shared__ float right[TILE][TILE];
  const int row = blockIdx.y * TILE + threadIdx.y;
  const int col = blockIdx.x * TILE + threadIdx.x;
  float sum = 0.0f;
  for (int start = 0; start < n; start += TILE) {
    left[threadIdx.y][threadIdx.x] = row < n && start + threadIdx.x < n ? in[row * n + start + threadIdx.x] : 0.0f;
    right[threadIdx.y][threadIdx.x] = col < n && start + threadIdx.y < n ? in[(start + threadIdx.y) * n + col] : 0.0f;
    __syncthreads();
    for (int k = 0; k < TILE; ++k) sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  if (row < n && col < n) out[row * n + col] = 0.5f * sum;
}`,
  }),
  (name, { size, block }) => ({
    ...line(size * 100, block),
    code: `__global__ void ${name}(const float* in, float* out, int n) {
  __shared__ float partial[${block}];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[threadIdx.x] = i < n ? 0.5f * in[i] : 0.0f;
  __syncthreads();
  for (int stride = blockDim.x / 2; stride > 0; stride >>= 1) {
    if (threadIdx.x < stride) partial[threadIdx.x] += partial[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = partial[0];
}`,
  }),
  (name, { size, tile }) => ({
    ...square(size, tile),
    code: `__global__ void ${name}(const float* in, float* out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  const int at = y * n + x;
  const float around = in[at - 1] + in[at + 1] + in[at - n] + in[at + n];
  out[at] = 0.5f * in[at] + 0.125f * around;
}`,
  }),
  (name, { size }) => ({
    ...square(size, 32),
    code: `__global__ void ${name}(const float* in, float* out, int n) {
  __shared__ float tile[32][33];
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 32 + threadIdx.y;
  if (x < n && y < n) tile[threadIdx.y][threadIdx.x] = in[y * n + x];
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  if (x < n && y < n) out[y * n + x] = 0.5f * tile[threadIdx.x][threadIdx.y];
}`,
  }),
  (name, { size, block }) => ({
    ...line(size * 100, block),
    code: `__global__ void ${name}(const float* in, float* out, int n) {
  __shared__ unsigned bins[64];
  if (threadIdx.x < 64) bins[threadIdx.x] = 0;
  __syncthreads();
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[static_cast<unsigned>(in[i] + 0.5f) % 64], 1u);
  __syncthreads();
  if (threadIdx.x < 64) atomicAdd(&out[threadIdx.x], static_cast<float>(bins[threadIdx.x]));
}`,
  }),
  (name, { size }) => ({
    ...square(size, 32),
    launch: `${size}, 32`,
    code: `__global__ void ${name}(const float* in, float* out, int n) {
  in += blockIdx.x * n;
  out += blockIdx.x * n;
  float sum = 0.0f;
  for (int i = threadIdx.x; i < n; i += 32) sum += expf(0.5f * in[i]);
  sum = __shfl_sync(0xffffffff, warpSum(sum), 0);
  for (int i = threadIdx.x; i < n; i += 32) out[i] = expf(in[i]) / sum;
}`,
  }),
];

function stage(index, seed) {
  const mix = index * 7 + seed * 13;
  const shape = { size: 300 + ((mix * 37) % 700), block: [128, 256, 512][mix % 3], tile: [16, 32][(mix >> 3) % 2] };
  const name = `kernel${seed}_${index}`;
  const kernel = KINDS[(index + seed) % KINDS.length](name, shape);
  return `${kernel.code}

float stage${index}() {
  const int count = ${kernel.count};
  const size_t bytes = count * sizeof(float);
  float* host = static_cast<float*>(malloc(bytes));
  for (int i = 0; i < count; ++i) host[i] = 0.5f * (i % 17);
  float *in, *out;
  CHECK(cudaMalloc(&in, bytes));
  CHECK(cudaMalloc(&out, bytes));
  CHECK(cudaMemcpy(in, host, bytes, cudaMemcpyHostToDevice));
  CHECK(cudaMemset(out, 0, bytes));
  ${name}${kernel.arguments ?? ""}<<<${kernel.launch}>>>(in, out, ${kernel.size});
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(host, out, bytes, cudaMemcpyDeviceToHost));
  const float first = host[0];
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
  free(host);
  return first;
}
`;
}

/** At least `lines` long. Programs of different seeds share no kernel, so that no cache flatters the result. */
export function generateProgram(lines, seed = 0) {
  const stages = [];
  for (let length = PRELUDE.split("\n").length + 3; length < lines; length += stages.at(-1).split("\n").length + 1)
    stages.push(stage(stages.length, seed));
  const calls = stages.map((_, index) => `  printf("%f\\n", stage${index}());\n`).join("");
  return [PRELUDE, ...stages, `int main() {\n${calls}}\n`].join("\n");
}

export function writeProgram(folder, lines, seed = 0) {
  mkdirSync(folder, { recursive: true });
  const file = path.join(folder, `program-${lines}-${seed}.cu`);
  writeFileSync(file, generateProgram(lines, seed));
  return file;
}

export function writeRepository(folder, files) {
  for (let seed = 1; seed <= files; seed++) writeProgram(folder, 200 + (seed % 5) * 200, seed);
  return folder;
}

export function cudaFilesIn(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => /\.cuh?$/i.test(name));
  return names.sort().map((name) => path.join(folder, name));
}
