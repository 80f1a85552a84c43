import { describe, expect, it } from "vitest";
import { completionDocumentation, completionsAt } from "../../server/src/features/completion";
import { textAt } from "../../server/src/source/file";
import { read } from "./document";

const KERNEL = "__global__ void add(const float* x, float* y, int n) {}\n";

function complete(text: string, options = {}) {
  const { unit, offset } = read(text);
  return completionsAt(unit, offset, options);
}
const labels = (text: string, options = {}) => complete(text, options).map(({ label }) => label);
const launches = (text: string) => complete(text).filter(({ kind }) => kind === "launch");

describe("names", () => {
  it.each([
    ["a kernel", "__global__ void k() { __sy‸ }"],
    ["a device function", "__device__ int f() { return ‸ }"],
    ["a method", "struct S { __device__ void f() { ‸ } };"],
    ["a function qualified by a macro", "#define DEV __device__ inline\nDEV void f() { ‸ }"],
    ["a device lambda", "int main() { auto f = [] __device__ (int i) { ‸ }; }"],
    ["a lambda in a kernel", "__global__ void k() { auto f = [&](int i) { ‸ }; }"],
    ["a kernel with no closing brace", "__global__ void k() {\n  if (true) {\n    ‸\n\nint main() {\n}"],
    ["a kernel cut off by the end of the file", "__global__ void k() {\n  int i = ‸"],
  ])("offers device functions in %s", (_, text) => {
    expect(labels(text)).toEqual(expect.arrayContaining(["__syncthreads", "threadIdx", "atomicAdd"]));
    expect(labels(text)).not.toContain("cudaMalloc");
  });

  it.each([
    ["main", `${KERNEL}int main() { cu‸ }`],
    ["a lambda in main", "int main() { auto f = [&](int i) { ‸ }; }"],
    ["main after an unclosed kernel", "__global__ void k() {\n  if (true) {\n\nint main() {\n  ‸\n}"],
    [
      "main after a kernel that uses them",
      "__global__ void k() { atomicAdd(0, threadIdx.x); __syncthreads(); }\nint main() { ‸ }",
    ],
  ])("offers the runtime, and no device function, in %s", (_, text) => {
    expect(labels(text)).toContain("cudaMalloc");
    expect(labels(text).filter((label) => /^(?:__syncthreads|threadIdx|atomicAdd)$/.test(label))).toEqual([]);
  });

  it("offers qualifiers, and no call, between functions", () => {
    expect(labels(`${KERNEL}__gl‸`)).toContain("__global__");
    expect(labels(`${KERNEL}__gl‸`).filter((label) => /^(?:cudaMalloc|__syncthreads)$/.test(label))).toEqual([]);
  });

  it("offers the file's own names once each, but not the one being typed", () => {
    const offered = labels("int main() { int rowCount; dim3 b; ro‸ }");
    expect(offered.filter((label) => /^(?:ro|rowCount|dim3)$/.test(label)).sort()).toEqual(["dim3", "rowCount"]);
  });

  it("offers the axes after a built-in variable only", () => {
    expect(labels("__global__ void k() { int i = threadIdx.‸ }")).toEqual(["x", "y", "z"]);
    expect(textAt(complete("__global__ void k() { gridDim.y‸ }")[0].replaces)).toBe("y");
    expect(labels("__global__ void k(S s) { s.‸ }")).toEqual([]);
  });

  it.each(["// cu‸", "/* cu‸ */", 'puts("cu‸");', 'puts("cu‸', "float f = 1.‸", "\n#include <cu‸", "\r\n#pragma un‸"])(
    "keeps quiet in %j",
    (text) => expect(labels(`int main() { ${text}\n}`)).toEqual([]),
  );

  it("speaks again on the line after a directive or a comment", () => {
    expect(labels("int main() {\r\n#pragma unroll\r\n‸ }")).toContain("cudaFree");
    expect(labels("int main() { // note\n‸ }")).toContain("cudaFree");
  });

  it("documents an item on request", () => {
    expect(completionDocumentation("cudaMemset", {})).toContain("It sets bytes");
  });
});

describe("launches", () => {
  it("completes one with the kernel's parameters, once for a prototype and its definition", () => {
    expect(
      launches(`__global__ void add(const float* x, float* y, int n);\n${KERNEL}int main() { ad‸ }`),
    ).toMatchObject([
      {
        text: "add<<<grid, block>>>(x, y, n);",
        snippet: "add<<<${1:grid}, ${2:block}>>>(${3:x}, ${4:y}, ${5:n});",
        filterText: "add",
      },
    ]);
  });

  it("asks only for template arguments that cannot be deduced", () => {
    const kernel = "template <int TILE, typename T, bool FAST = true> __global__ void k(T* data) {}\n";
    expect(launches(`${kernel}int main() { ‸ }`)[0].text).toBe("k<TILE><<<grid, block>>>(data);");
  });

  it("completes the arguments alone after >>>", () => {
    expect(launches(`${KERNEL}int main() { add<<<1, 2>>>‸ }`)).toMatchObject([{ text: "(x, y, n);" }]);
    expect(launches(`${KERNEL}int main() { add<<<1, 2>>>(‸); }`)).toMatchObject([{ text: "x, y, n" }]);
  });

  it.each(["ad‸<<<1, 2>>>(x, y, n);", "int i = ad‸;", "f(ad‸);"])("offers none in %s", (statement) => {
    expect(launches(`${KERNEL}int main() { ${statement} }`)).toEqual([]);
  });

  it("are all that is offered beside other C++ tools", () => {
    expect(labels(`${KERNEL}int main() { ‸ }`, { besideCppTools: true })).toEqual(["add<<<grid, block>>>(x, y, n);"]);
  });
});
