import { describe, expect, it } from "vitest";
import { definitionsAt, kernelNameAt, referencesAt } from "../../server/src/features/navigation";
import { outline } from "../../server/src/features/outline";
import { place, read } from "./document";

const other = (name: string, text: string, headers = {}) => read(text, headers, `/project/${name}`).unit;

function definitions(lines: string[], others = [] as ReturnType<typeof other>[], headers = {}) {
  const { unit, offset } = read(lines.join("\n"), headers);
  return definitionsAt(unit, offset, others).map(place);
}

describe("definition", () => {
  it("goes from a launch to the kernel, past its prototype", () => {
    const lines = ["__global__ void k(int);", "int main() { k‸<<<1, 1>>>(1); }", "__global__ void k(int n) {}"];
    expect(definitions(lines)).toEqual(["main.cu:3 k"]);
  });

  it("works from a half-typed launch, into a header", () => {
    const headers = { "k.cuh": "\ntemplate <int N> __global__ void fill() {}" };
    expect(definitions(['#include "k.cuh"', "int main() { fi‸ll<4><<<1,"], [], headers)).toEqual(["k.cuh:2 fill"]);
  });

  it("tells namesakes apart by namespace and by arguments", () => {
    const kernels = [
      "namespace a { __global__ void k() {} }",
      "namespace b { __global__ void k() {}",
      "__global__ void k(int) {} }",
    ];
    expect(definitions([...kernels, "int main() { b::‸k<<<1, 1>>>(); }"])).toEqual(["main.cu:2 k"]);
    expect(definitions([...kernels, "int main() { b::‸k<<<1, 1>>>(1); }"])).toEqual(["main.cu:3 k"]);
  });

  it("finds the kernel in another file", () => {
    const lines = ["__global__ void k();", "int main() { ‸k<<<1, 1>>>(); }"];
    expect(definitions(lines, [other("k.cu", "__global__ void k() {}")])).toEqual(["k.cu:1 k"]);
    expect(definitions(lines)).toEqual(["main.cu:1 k"]);
  });

  it("goes back from the kernel to its launches, but not those of a namesake in another program", () => {
    const lines = [
      "__global__ void ‸sum() {}",
      "#define RUN(kernel) kernel<<<1, 1>>>()",
      "void a() { sum<<<1, 1>>>(); }",
      "void b() { RUN(sum); }",
      "void c() { cudaLaunchKernel((void*)sum, 1, 1, 0, 0, 0); }",
      "int d() { int sum = 0; return sum; }",
    ];
    const caller = other("caller.cu", "__global__ void sum();\nvoid f() { sum<<<1, 1>>>(); }");
    const stranger = other("stranger.cu", "__global__ void sum() {}\nvoid f() { sum<<<1, 1>>>(); }");
    expect(definitions(lines, [caller, stranger])).toEqual([
      "main.cu:3 sum",
      "main.cu:4 sum",
      "main.cu:5 sum",
      "caller.cu:2 sum",
    ]);
  });
});

it("lists references, with the declaration on request", () => {
  const { unit, offset } = read("__global__ void k() {}\nint main() { ‸k<<<1, 1>>>(); }");
  expect(referencesAt(unit, offset, true).map(place)).toEqual(["main.cu:1 k", "main.cu:2 k"]);
  expect(referencesAt(unit, offset, false).map(place)).toEqual(["main.cu:2 k"]);
});

it("does not take a variable for the kernel of the same name", () => {
  const { unit, offset } = read("__global__ void sum() {}\nint main() { int sum = 0; return ‸sum; }");
  expect(kernelNameAt(unit, offset)).toBeUndefined();
});

it("outlines the file's own functions, unless another tool does", () => {
  const text =
    '#include "h.cuh"\nnamespace ns { __global__ void k(float* x, int n) {} }\n__device__ int f() { return 1; }\nvoid g();\nint main() {';
  const { unit } = read(text, { "h.cuh": "__global__ void inHeader() {}" });
  expect(outline(unit).map(({ kind, name, detail }) => `${kind} ${name} ${detail}`)).toEqual([
    "kernel ns::k __global__ (float* x, int n)",
    "device-function f __device__ ()",
    "host-function main ()",
  ]);
  expect(outline(unit, { besideCppTools: true })).toEqual([]);
});
