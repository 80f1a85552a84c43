import { expect, it } from "vitest";
import { createAnalyser } from "../../server/src/analysis/analyser";
import { findingsOf } from "../../server/src/rules";
import { createReader } from "../../server/src/syntax/reader";
import { optionsFor } from "./reading";

const reader = await createReader();

function rulesIn(text, platform) {
  const unit = reader.read({ path: "main.cu", text }, { ...optionsFor(), platform });
  return findingsOf(createAnalyser().analyse(unit)).flatMap(({ rule, severity }) => (severity === "hint" ? [] : rule));
}

const FILL = "__global__ void fill(float* x) { x[threadIdx.x] = 1; }\n";
const launching = (threads) => `float* p; cudaMalloc(&p, 1024);\nfill<<<1, ${threads}>>>(p); cudaFree(p);\n`;

it.each(["linux", "windows"])("checks code that only a known system compiles, on %s", (platform) => {
  const text = `#if defined(_WIN32) || defined(__linux__)\n${FILL}int main() { ${launching(512)} }\n#else\n#error no\n#endif`;
  expect(rulesIn(text, platform)).toEqual(["missing-bounds-check"]);
});

it("checks host code that the device's pass leaves out", () => {
  const text = `${FILL}int main() {\n#ifndef __CUDA_ARCH__\n${launching(512)}#endif\n}`;
  expect(rulesIn(text, "linux")).toEqual(["missing-bounds-check"]);
});

it("runs a __host__ __device__ function as each side compiles it", () => {
  const program = (onDevice, onHost) => `__host__ __device__ int width() {
    #ifdef __CUDA_ARCH__
      return ${onDevice};
    #else
      return ${onHost};
    #endif
    }
    __global__ void fill(float* x) { if (threadIdx.x < width()) x[threadIdx.x] = 1; }
    int main() { ${launching("width()")} }`;
  expect(rulesIn(program(256, 512), "linux")).toEqual([]);
  expect(rulesIn(program(512, 256), "linux")).toEqual([]);
  expect(rulesIn(program(512, 512), "linux")).toHaveLength(1);
});

it("finds what a long of 4 bytes breaks, on Windows alone", () => {
  const text = `__global__ void count(long long* x) { x[threadIdx.x] = 1; }
    int main() { long long* p; cudaMalloc(&p, 64 * sizeof(long)); count<<<1, 64>>>(p); cudaFree(p); }`;
  expect(rulesIn(text, "linux")).toEqual([]);
  expect(rulesIn(text, "windows")).not.toEqual([]);
});

it("reads on after a macro that gives a #pragma", () => {
  const text = `#define UNROLL #pragma unroll
    __global__ void ramp(int* out) {
      __shared__ int s[4];
      UNROLL
      for (int i = 0; i < 8; i++) s[i] = i;
      *out = s[3];
    }
    void launch(int* out) { ramp<<<1, 1>>>(out); }`;
  expect(rulesIn(text, "linux")).toEqual(["out-of-bounds"]);
});

const FREES_TWICE = "float* p; cudaMalloc(&p, 4); cudaFree(p); cudaFree(p);";

it("checks a function whose body is a try block", () => {
  const text = `int main() try { ${FREES_TWICE} }\ncatch (int) { return 2; } catch (...) { return 1; }`;
  expect(rulesIn(text, "linux")).toEqual(["double-free"]);
});

it("enters a range of cases for the values in it alone", () => {
  const entered = [-2, -1, 3, 4].map((value) =>
    rulesIn(`int main() { switch (${value}) { case -1 ... 1 + 2: { ${FREES_TWICE} } } }`, "linux"),
  );
  expect(entered).toEqual([[], ["double-free"], ["double-free"], []]);
});
