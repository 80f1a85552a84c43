import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { GUESS, GUESSED_WORDS, integerNamed, splitSide } from "../../server/src/analysis/guesses";
import { findingsIn } from "../rules/harness";

it.each([
  [
    "takesOwnership",
    ["releaseAll", "my_free", "CUDAFREE", "setBuffer", "make_unique_ptr"],
    ["downsample", "offset", "freeze", "dropout"],
  ],
  ["checksErrors", ["checkCudaErrors", "CUDACHECK", "cudaSafeCall"], ["checkpoint", "terror"]],
  ["times", ["tic", "startTimer"], ["particles", "static_init"]],
  ["isLength", ["n", "numBodies", "nrows", "bufferSize", "max_elems"], ["name", "normals", "resize", "stride"]],
  ["asserts", ["TORCH_CHECK", "cudaAssert"], ["checkResult", "CHECKPOINT"]],
  ["picks", ["fmaxf", "__hmin2", "warpReduceMax"], ["determinant", "gamma_minus", "lossless"]],
  ["stores", ["store_matrix_sync", "BlockStore"], ["restore"]],
] as const)("%s goes by whole words", (guess, matching, others) => {
  expect([...matching, ...others].filter((name) => GUESS[guess](name))).toEqual(matching);
});

it.each([
  ["d_grid", "grid"],
  ["grid", "grid"],
  ["outDev", "out"],
  ["devInput", "Input"],
  ["h_out_ref", "out"],
  ["DEV_A", "A"],
  ["A_d", "A"],
  ["d_h", "h"],
  ["depth", "depth"],
  ["row_width", "row_width"],
  ["conv2D", "conv2D"],
])("takes %s for %s on one side", (name, stem) => {
  const parts = splitSide(name);
  expect(parts.stem).toBe(stem);
  expect(parts.before + parts.stem + parts.after).toBe(name);
});

it("gives an integer the value that its name suggests", () => {
  const names = ["numBins", "conv.stride", "rowStride", "pad.radius", "cabins"];
  expect(names.map(integerNamed)).toEqual([64, 2, undefined, 3, undefined]);
});

it.each(["upsample", "downsample"])("finds a leak past an unseen %s", (name) => {
  const findings = findingsIn(`void f() { float* d; cudaMalloc(&d, 4096); ${name}(d, 1024); }`);
  expect(findings.map(({ rule }) => rule)).toEqual(["memory-leak"]);
});

it("has every word in the manual", () => {
  const words = new Set(readFileSync("docs/analyser.md", "utf8").match(/[a-z]+(-[a-z]+)?/g));
  const guessed = Object.values(GUESSED_WORDS).flatMap((list) => list.match(/[a-z-]+/g));
  expect(guessed.filter((word) => !words.has(word))).toEqual([]);
});

it("takes a finding's severity from what it assumes", () => {
  const sized = (size: string) =>
    findingsIn(`__global__ void k(float* v) { v[blockIdx.x * 256 + threadIdx.x] = 0; }
int main(int argc, char** argv) {
  int n = ${size};
  float* v; cudaMalloc(&v, n * sizeof(float)); k<<<(n + 255) / 256, 256>>>(v); cudaFree(v); return cudaGetLastError();
}`).map(({ severity, assumes }) => [severity, assumes]);
  expect(sized("1000")).toEqual([["error", []]]);
  expect(sized("atoi(argv[1])")).toEqual([["warning", ["chosen-input"]]]);
});

it.each([
  ["void f() { float* d; cudaMalloc(&d, 64); }", "warning", []],
  [
    "float* make() { float* d; cudaMalloc(&d, 64); return d; }\nvoid f() { float* d = make(); }",
    "info",
    ["no-other-owner"],
  ],
  [
    "void f() { float* d; cudaMalloc(&d, 64); if (cudaMemset(d, 0, 64) != cudaSuccess) return; cudaFree(d); }",
    "info",
    ["after-failure"],
  ],
  ["void f(int n) { float* d; cudaMalloc(&d, 64); if (n < 1) return; cudaFree(d); }", "warning", []],
  [
    `__global__ void k(int* v) {
      __shared__ int done;
      if (done) return;
      if (v[threadIdx.x] > 0) done = 1;
      v[threadIdx.x] = 0;
    }`,
    "info",
    ["read-matters"],
  ],
  [
    `__global__ void k(int* v) {
      __shared__ int last;
      int total = last;
      if (threadIdx.x == 0) last = v[0] = total + 1;
      v[threadIdx.x + 1] = 0;
    }`,
    "info",
    ["read-matters"],
  ],
  [
    `void f(float* v) {
      float* host = new float[1];
      cudaMemcpyAsync(host, v, 4, cudaMemcpyDeviceToHost);
      printf("%f", host[0]);
    }`,
    "info",
    ["pageable-overlap"],
  ],
  [
    `__global__ void k(float* v, int n) { v[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
    void f(float* v) { hipLaunchKernelGGL(k, 4, 64, 0, 0, v, 256); }`,
    "info",
    ["unfollowed-size"],
  ],
])("is as sure of %s as its kind deserves", (text, severity, assumes) => {
  expect(findingsIn(text).find(({ rule }) => /leak|barrier|sync|bounds/.test(rule))).toMatchObject({
    severity,
    assumes,
  });
});
