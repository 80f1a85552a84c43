import path from "node:path";
import { describe, expect, it } from "vitest";
import type { HarnessPlan } from "../../server/src/api";
import { OVERRUNS } from "../workspace/project";
import { brief, plannerIn, plannerOf, program, valuesOf } from "./planning";

describe("a kernel with no launch in sight", async () => {
  const zoo = await plannerOf(program("zoo"));
  const fillOf = (name: string, buffer: string) =>
    zoo.plan({ name }).buffers.find(({ path }) => path === buffer)!.fields[0]!.fill;

  it.each([
    ["saxpy", "<<<(n + 255) / 256 | 256>>> x[n] y[n]"],
    ["copy4", "<<<(n + 1023) / 1024 | 256>>> in[n] out[n]"],
    ["transposeTiled", "<<<(width + 15) / 16, (height + 15) / 16 | 16x16>>> out[width * height] in[width * height]"],
    ["laplace", "<<<(nx + 7) / 8, (ny + 7) / 8, (nz + 3) / 4 | 8x8x4>>> u[nx * ny * nz] v[nx * ny * nz]"],
    [
      "spmv",
      "<<<(rows + 255) / 256 | 256>>> rowStart[rows + 1] column[4 * rows + 3] value[4 * rows + 3] x[rows] y[rows]",
    ],
    ["embed", "<<<tokens | 256>>> ids[tokens] table[dim * vocabulary] out[tokens * dim]"],
    ["binFloats", "<<<(n + 255) / 256 | 256>>> x[n] counts[numBins]"],
    ["compact", "<<<(n + 255) / 256 | 256>>> in[n] out[n] count[1]"],
    ["softmax", "<<<rows | 256 | 1024>>> in[rows * cols] out[rows * cols]"],
    ["blur", "<<<(w + 15) / 16, (h + 15) / 16 | 16x16>>> in[w * h * channels] out[w * h * channels]"],
    ["smooth", "<<<(items + 255) / 256 | 256>>> in[items + 1 + 256] out[items]"],
    ["addBias", "<<<(N * C * H * W + 255) / 256 | 256>>> x[N * C * H * W] bias[C]"],
    ["reverse", "<<<1 | 64>>> d[n]"],
  ])("%s gets its grid and its buffers from its own code", (name, expected) => {
    const plan = zoo.plan({ name });
    expect([brief(plan), plan.faults, plan.missing]).toEqual([expected, [], []]);
  });

  it("gets unequal sizes that no block divides, as far as its accesses allow", () => {
    const sizes = Object.values(valuesOf(zoo.plan({ name: "laplace" })));
    expect([new Set(sizes).size, sizes.filter((size) => size % 2 === 0)]).toEqual([3, []]);
    const vectors = zoo.plan({ name: "copy4" });
    expect(valuesOf(vectors).n % 16).toBe(8);
    expect(vectors.caveat).toMatch(/rounder than n = 100003.*in\[100003\]/);
    expect(valuesOf(zoo.plan({ name: "attract" })).count).toBeLessThan(5000);
  });

  it("gets indices that stay in range, and never meet where they are stored through", () => {
    expect(fillOf("spmv", "rowStart").kind).toBe("ascending");
    expect(fillOf("scatter", "where")).toMatchObject({ use: "distinct", limit: { text: "n" } });
    expect(fillOf("histogram", "data")).toMatchObject({ use: "index", limit: { value: 128 } });
    expect(fillOf("binFloats", "x")).toMatchObject({ low: 0 });
    expect(fillOf("compact", "count").kind).toBe("zero");
  });

  it("gets room for a row of each item, where data decides how many rows it fills", async () => {
    const planner = await plannerIn(`__global__ void near(const float* x, int* list, int n, int most) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, count = 0;
  for (int j = 0; i < n && j < n; j++) if (x[j] < x[i]) list[count++ * n + i] = j;
}`);
    expect(brief(planner.plan({}))).toContain("list[n * n]");
  });

  it("has its structs, tables and cooperation set up, and is told what cannot be", () => {
    expect(zoo.plan({ name: "product" }).variables[2].assignments).toContainEqual({
      path: ".elements",
      text: "C_elements.get()",
    });
    expect(zoo.plan({ name: "image::blur" }).tables).toEqual([{ name: "weights", type: "float", count: 49 }]);
    expect(zoo.plan({ name: "twoPhases" }).launch).toMatchObject({ isCooperative: true });
    expect(zoo.plan({ name: "sample" }).missing).toEqual([{ path: "texture", type: "cudaTextureObject_t" }]);
  });

  it("takes the user's values, types and block", () => {
    const plan = zoo.plan({ name: "transposeTiled", values: { T: "double", TILE: "8", width: "20" } });
    expect([plan.launch!.block, plan.buffers[0].elementBytes, valuesOf(plan).width]).toEqual([[8, 8, 1], 8, 20]);
    expect(brief(zoo.plan({ name: "saxpy", block: [96, 1, 1] }))).toContain("(n + 95) / 96 | 96");
  });

  it.each([
    [{}, /several kernels: saxpy, copy4/],
    [{ name: "nothing" }, /no kernel 'nothing'/],
    [{ name: "saxpy", values: { m: "1" } }, /no number called m\. It has: n, a/],
    [{ name: "saxpy", values: { n: "ten" } }, /whole number/],
    [{ name: "saxpy", values: { n: "0" } }, /at least 1/],
    [{ name: "saxpy", values: { n: "3000000000" } }, /cannot hold/],
    [{ name: "saxpy", block: [2048, 1, 1] }, /No GPU runs a block/],
    [{ name: "softmax", values: { rows: "70000", cols: "70000" } }, /2\^31/],
    [{ name: "saxpy", reference: "nothing" }, /no kernel or host function/],
  ] as const)("refuses %j", (options, message) => {
    expect(() => zoo.plan(options)).toThrow(message);
  });

  it.each([
    ["out[blockIdx.x * 128 + threadIdx.x] = 1;", "128"],
    ["for (int k = 0; k < 4; k++) out[blockIdx.x * 1024 + k * 256 + threadIdx.x] = 1;", "256"],
    ["__shared__ float s[96]; s[threadIdx.x] = 1; out[blockIdx.x * 96 + threadIdx.x] = s[threadIdx.x];", "96"],
    [
      "__shared__ float t[32][33]; int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y; for (int j = 0; j < 32; j += 8) out[(y + j) * n + x] = t[threadIdx.y + j][threadIdx.x] = 1;",
      "32x8",
    ],
  ])("gets the block that %s is written for", async (body, block) => {
    const planner = await plannerIn(`__global__ void k(float* out, int n) { ${body} }`);
    expect(brief(planner.plan({}))).toContain(`| ${block}>>>`);
  });
});

describe("a kernel that is launched", () => {
  const TILED = `template <int TILE> __global__ void tiled(int M, int N, int K, const float* A, const float* B, float* C) {
  int row = blockIdx.y * TILE + threadIdx.x / TILE, col = blockIdx.x * TILE + threadIdx.x % TILE;
  float sum = 0;
  for (int k = 0; k < K; k++) sum += A[row * K + k] * B[k * N + col] * SCALE;
  C[row * N + col] = sum;
}`;
  const LAUNCH = `int main() { float* p; cudaMalloc(&p, 4 << 24); tiled<16><<<dim3(256, 256), 256>>>(4096, 4096, 4096, p, p, p); }`;

  it("keeps its block and template arguments, at sizes that fit where it has no guard", async () => {
    const planner = await plannerIn({
      "k.cuh": TILED,
      "scale.h": "const float SCALE = 2;",
      "main.cu": `#include "scale.h"\n#include "k.cuh"\n${LAUNCH}`,
    });
    const plan = planner.plan({});
    expect(brief(plan)).toBe("<<<(N + 15) / 16, (M + 15) / 16 | 256>>> A[M * K] B[N * K] C[M * N]");
    expect(Object.values(valuesOf(plan)).map((size) => size % 16)).toEqual([0, 0, 0]);
    expect(plan.included.map((file) => path.basename(file))).toEqual(["scale.h", "k.cuh"]);
  });

  it("is included through the file whose macro it needs", async () => {
    const planner = await plannerIn({ "k.cuh": TILED, "main.cu": `#define SCALE 2\n#include "k.cuh"\n${LAUNCH}` });
    expect(planner.plan({}).included.map((file) => path.basename(file))).toEqual(["main.cu"]);
  });

  it("keeps an overrun that it has in its own program", async () => {
    const planner = await plannerIn(OVERRUNS.replace("float* v", "float* v, int n").replace(">>>(d)", ">>>(d, n)"));
    expect(planner.plan({}).faults).toEqual(["A thread reaches v[1023], but v holds 1000 elements."]);
  });
});

describe("an exercise", () => {
  it("gets buffers that are no longer than its sizes say", async () => {
    expect(brief((await plannerOf(program("solve"))).plan({}))).toBe("A[M * N] B[N * K] C[M * K]");
    const unguarded =
      await plannerIn(`__global__ void twice(float* v) { v[blockIdx.x * blockDim.x + threadIdx.x] *= 2; }
extern "C" void solve(float* data, int N) { twice<<<(N + 255) / 256, 256>>>(data); }`);
    expect([brief(unguarded.plan({})), unguarded.plan({}).faults.length]).toEqual(["data[N]", 1]);
  });

  it("gets host memory where it makes the copies itself", async () => {
    const planner =
      await plannerIn(`__global__ void twice(float* v, int n) { if (threadIdx.x < n) v[threadIdx.x] *= 2; }
void solve(const float* in, float* out, int N) {
  float* d;
  cudaMalloc(&d, 4 * N);
  cudaMemcpy(d, in, 4 * N, cudaMemcpyHostToDevice);
  twice<<<1, 256>>>(d, N);
  cudaMemcpy(out, d, 4 * N, cudaMemcpyDeviceToHost);
}`);
    expect(planner.plan({}).buffers).toMatchObject([
      { count: { text: "N" }, isOnHost: true, isWritten: false },
      { count: { text: "N" }, isOnHost: true, isWritten: true },
    ]);
  });
});

describe("a reference", () => {
  it("gets the same inputs, whatever it calls them and in whatever order", async () => {
    const planner = await plannerOf(program("transpose"));
    const plan = planner.plan({ name: "transposeTiled", reference: "transposeOnHost" });
    expect(plan.reference).toMatchObject({
      arguments: ["src.onHost()", "dst.onHost()", "rows", "cols"],
      outputs: ["dst"],
    });
    const other = planner.plan({ name: "transpose", like: plan });
    expect([valuesOf(other), other.buffers.map(({ seed }) => seed)]).toEqual([valuesOf(plan), [2, 1]]);
  });

  it.each([
    ["int w, int h", "int rows, int cols", { rows: 70, cols: 100 }],
    ["int width, int height", "int numRows, int ncols", { numRows: 70, ncols: 100 }],
    ["int B, int H", "int rows, int heads", { rows: 100, heads: 70 }],
  ])("pairs (%s) with (%s) by what the names mean", async (ours, theirs, expected) => {
    const [first, second] = ours.match(/(?<=int )\w+/g)!;
    const body = (list: string) => `if (i < ${list.replaceAll("int ", "").replace(",", " *")}) out[i] = 1;`;
    const kernel = (name: string, list: string) =>
      `__global__ void ${name}(float* out, ${list}) { int i = blockIdx.x * blockDim.x + threadIdx.x; ${body(list)} }`;
    const planner = await plannerIn(
      `${kernel("mine", ours)}\n${kernel("other", theirs)}\nvoid onHost(float* out, ${theirs}) { int i = 0; ${body(theirs)} }`,
    );
    const plan = planner.plan({ name: "mine", reference: "onHost", values: { [first]: "100", [second]: "70" } });
    expect(Object.fromEntries(plan.reference!.values.map(({ path, value }) => [path, value]))).toEqual(expected);
    expect(valuesOf(planner.plan({ name: "other", like: plan }))).toEqual(expected);
  });

  it("may return the sum of a kernel's partial results", async () => {
    const { reference } = (await plannerOf(program("reduction"))).plan({ reference: "sumOnHost" });
    expect(reference).toMatchObject({ arguments: ["in.host"], result: { buffer: "sums", kind: "total" } });
  });
});

it("finds the thread that writes an element, also through a solve()", async () => {
  const planner = await plannerOf(program("solve"));
  const plan = planner.plan({});
  const writer = planner.writer(plan, "C", 4 * (50 * valuesOf(plan).K + 37));
  expect(writer).toEqual({ kernel: "multiply", block: [2, 3, 0], thread: [5, 2, 0] });
  expect(planner.writer(plan, "A", 0)).toBeUndefined();
});

describe("habits of other people's kernels", () => {
  const planOf = async (source: string, name?: string) => (await plannerIn(source)).plan({ name });

  it("a halo changes neither the grid nor the buffers", async () => {
    const plan = await planOf(`__global__ void blur(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = i - 1; j <= i + 1; j++) if (j >= 0 && j < n) sum += in[j];
  out[i] = sum;
}`);
    expect(brief(plan)).toBe("<<<(n + 255) / 256 | 256>>> in[n] out[n]");
  });

  it("a batch and a count of heads multiply the work", async () => {
    const plan = await planOf(`__global__ void mask(float* scores, int B, int H, int T) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < B * H * T * T) scores[i] = 0;
}
void go(float* scores) { mask<<<6 * 12 * 1024 * 1024 / 128, 128>>>(scores, 6, 12, 1024); }`);
    expect(brief(plan)).toBe("<<<(B * H * T * T + 127) / 128 | 128>>> scores[T * T * B * H]");
  });

  it("one index over a table's tiles gets whole tiles", async () => {
    const plan = await planOf(`__global__ void clear(float* C, int M, int N) {
  int across = (N + 63) / 64, row = blockIdx.x / across * 64 + threadIdx.x, first = blockIdx.x % across * 64;
  if (row < M) for (int c = first; c < min(first + 64, N); c++) C[row * N + c] = 0;
}
void go(float* C, int M, int N) { clear<<<(M + 63) / 64 * ((N + 63) / 64), 64>>>(C, M, N); }`);
    const { M, N } = valuesOf(plan);
    expect([plan.launch!.grid[0]!.value, M % 64, N % 64]).toEqual([(M / 64) * (N / 64), 0, 0]);
  });

  it("the shapes of several matrices agree", async () => {
    const plan =
      await planOf(`__global__ void product(float* A, float* B, float* C, int aRows, int aCols, int bRows, int bCols) {
  int r = blockIdx.y * blockDim.y + threadIdx.y, c = blockIdx.x * blockDim.x + threadIdx.x;
  if (r < aRows && c < bCols) for (int k = 0; k < aCols && k < bRows; k++) C[r * bCols + c] += A[r * aCols + k] * B[k * bCols + c];
}`);
    expect(valuesOf(plan).aCols).toBe(valuesOf(plan).bRows);
  });

  it("a block as wide as a row stays so", async () => {
    const plan =
      await planOf(`__global__ void negate(float* x, int rows, int width) { x[blockIdx.x * width + threadIdx.x] *= -1; }
void go(float* x, int rows, int width) { negate<<<rows, width>>>(x, rows, width); }`);
    const { rows, width } = valuesOf(plan);
    expect([plan.launch!.grid[0]!.value, plan.launch!.block[0], plan.faults]).toEqual([rows, width, []]);
  });

  it("an array of fixed size limits the sizes", async () => {
    const plan = await planOf(`__device__ float losses[50000];
__global__ void total(float* out, int n) { for (int i = threadIdx.x; i < n; i += blockDim.x) atomicAdd(out, losses[i]); }`);
    expect([valuesOf(plan).n <= 50_000, plan.faults]).toEqual([true, []]);
    expect(plan.notes.join()).toMatch(/smaller than n = 100003.*losses/);
  });

  it("a radius is small, whatever it is called", async () => {
    const plan = await planOf(`__global__ void blur(float* in, float* taps, float* out, int r, int height, int width) {
  int y = blockIdx.y * blockDim.y + threadIdx.y, x = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int j = 0; j < 2 * r + 1; j++)
    for (int i = 0; i < 2 * r + 1; i++) {
      int v = y - r + j, u = x - r + i;
      if (v >= 0 && v < height && u >= 0 && u < width) sum += in[v * width + u] * taps[j * (2 * r + 1) + i];
    }
  if (y < height && x < width) out[y * width + x] = sum;
}`);
    expect(brief(plan)).toContain("in[height * width] taps[49]");
  });

  it("a buffer that only assembly touches is long enough", async () => {
    const plan = await planOf(`__global__ void pairs(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) asm("st.global.v2.f32 [%0], {%1, %1};" ::"l"(out + 2 * i), "f"(1.0f));
}`);
    expect(plan.buffers[0]!.count.value).toBeGreaterThanOrEqual(2 * valuesOf(plan).n);
  });

  it("a header's launch is found in a folder with no repository", async () => {
    const planner = await plannerIn({
      "src/kernels/k.cuh": "template <int N> __global__ void k(float* x) { x[threadIdx.x] = N; }",
      "src/run.cu": `#include "kernels/k.cuh"\nvoid go(float* x) { k<7><<<1, 96>>>(x); }`,
      "CMakeLists.txt": "",
    });
    expect(planner.plan({}).launch!.block).toEqual([96, 1, 1]);
  });
});

describe("a file that needs more than its kernel does", () => {
  const FILES = {
    "op.cu": `#include <torch/extension.h>
#include "common.h"
using namespace cv;
namespace ops {
#if __CUDA_ARCH__ >= 800
__device__ float least() { return FLT_MIN; }
#else
__device__ float least() { return 0; }
#endif
__global__ void relu(float* x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float scaled = SCALE(x[i < n ? i : 0]);
  if (i < n) x[i] = fmaxf(scaled, least());
}
torch::Tensor scaled(torch::Tensor x) { return x; }
}
void reluOnHost(float* x, int n) { for (int i = 0; i < n; i++) x[i] = fmaxf(x[i], 0); }
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("scaled", &ops::scaled); }`,
    "common.h": `#pragma once
#include <opencv2/core.hpp>
#define SCALE(x) (factor * (x))
constexpr float factor = 2;
void show(Mat picture) {}`,
  };
  const textOf = ({ excerpt }: HarnessPlan) =>
    excerpt!.parts.map((part) => ("text" in part ? part.text : "")).join("\n");

  it("is copied without the rest, and keeps its lines", async () => {
    const plan = (await plannerIn(FILES)).plan({});
    expect(plan.excerpt!.causes).toEqual(["torch/extension.h", "opencv2/core.hpp"]);
    expect(textOf(plan)).toMatch(
      /<cfloat>\nnamespace cv {}\n#if __has_include\(<opencv2[^]*factor = 2[^]*FLT_MIN[^]*return 0/,
    );
    expect(textOf(plan)).not.toMatch(/torch|Mat|PYBIND|OnHost|pragma/);
    expect(plan.excerpt!.parts).toContainEqual(
      expect.objectContaining({ line: 10, text: expect.stringContaining("relu(") }),
    );
  });

  it("brings its reference along", async () =>
    expect(textOf((await plannerIn(FILES)).plan({ reference: "reluOnHost" }))).toContain("void reluOnHost"));

  it("leaves out a main that only some toolkits build", async () => {
    const planner = await plannerIn(`__global__ void k(float* x) { *x = 1; }
int main() { float* x; cudaMallocManaged(&x, 4); cudaMemPrefetchAsync(x, 4, 0); k<<<1, 1>>>(x); }`);
    expect(textOf(planner.plan({}))).toBe("__global__ void k(float* x) { *x = 1; }");
  });

  it("is included as it is where nothing is in the way", async () => {
    const planner = await plannerIn(
      `#include <omp.h>\n#include <cublas_v2.h>\n__global__ void k(float* x) { *x = 1; }`,
    );
    expect(planner.plan({}).excerpt).toBeUndefined();
  });
});
