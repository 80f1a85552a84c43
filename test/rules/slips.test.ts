// Code that does not compile: what is said of it, and where nothing can be said for certain.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { spellingMeantBy } from "../../server/src/rules/support/cuda-spellings";
import { textAt } from "../../server/src/source/file";
import { describeUnit } from "../../server/src/workspace/unit-result";
import { noticesOf } from "../../server/src/workspace/verdict";
import { hasNvcc, includeFolder, NO_NVCC } from "../content/nvcc";
import { factsOf, findingsIn } from "./harness";

const found = (rule: string, text: string, headers?: Record<string, string>) =>
  findingsIn(text, headers).filter((finding) => finding.rule === rule);
const kernel = (body: string) => `__global__ void k(int* v) { ${body} }`;

describe("a misspelt name", () => {
  it.each([
    [kernel("v[blockId.x] = treadIdx.x + blockdim.x + girdDim.y;"), "blockId treadIdx blockdim girdDim"],
    [kernel("syncthreads(); __sync_threads(); __synchthreads();"), "syncthreads __sync_threads __synchthreads"],
    [kernel("atomicadd(v, shfl_down_sync(~0, 1, 1));"), "atomicadd shfl_down_sync"],
    [kernel("v[threadIdx.X] = 0;"), "threadIdx.X"],
    [kernel("v[gridIdx.x * threadDim.x + threadIndex.x] = 0;"), "gridIdx threadDim threadIndex"],
    [kernel("__share__ float s[8];"), "__share__"],
    ["void f(int* p) { cudaMemCopy(p, p, 4, cudaMemcpyHostToDevise); }", "cudaMemCopy cudaMemcpyHostToDevise"],
    ["#include <cstdio>\n#define CHECK(x) x\nvoid f() { CHECK(cudaDeviceSynchronise()); }", "cudaDeviceSynchronise"],
    [`#include "found.h"\n${kernel("v[ThreadIdx.x] = 0;")}`, "ThreadIdx"],
  ])("is found in %s", (text, words) => {
    const findings = found("misspelt-name", text, { "found.h": "" });
    expect(findings.map(({ location }) => textAt(location)).join(" ")).toBe(words);
  });

  it.each([
    kernel("dim3 blockId = blockIdx; v[blockId.x] = 0;"),
    kernel("auto f = [threadId = threadIdx] { return threadId.x; };"),
    `#include "lost.h"\n${kernel("v[threadidx.x] = 0;")}`,
    `#include "indirect.h"\n${kernel("v[threadidx.x] = 0;")}`,
    `#include "declares.h"\n${kernel("syncthreads();")}`,
    `#ifdef HIP\n#define blockdim blockDim\n#endif\n${kernel("v[blockdim.x] = 0;")}`,
    `using lib::syncthreads;\n${kernel("syncthreads();")}`,
    kernel("lib::syncthreads(); v->atomicadd();"),
    '#ifdef OPENCL\nvoid k(__global float* v) {}\n#endif\n// __global void\nconst char* s = "__global int";',
    "void f() { cuda_malloc(); cudaMemcpy2D(); cudaSetDevice(0); }",
  ])("is not seen in %s", (text) => {
    const headers = { "indirect.h": "#include <lost.h>", "declares.h": "__device__ void syncthreads();" };
    expect(found("misspelt-name", text, headers)).toEqual([]);
  });

  it("is no name that the toolkit's own headers declare", ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    const headers = [includeFolder, path.join(includeFolder, "crt")].flatMap((folder) =>
      readdirSync(folder).flatMap((name) =>
        /^(?:cuda_|device|driver|sm_|host_|math_|vector).*\.h(?:pp)?$/.test(name) ? path.join(folder, name) : [],
      ),
    );
    const code = headers.map((file) => readFileSync(file, "latin1").replace(/\/\*[^]*?\*\/|\/\/.*|"[^"\n]*"/g, ""));
    const names = new Set(code.flatMap((text) => text.match(/\w+/g) ?? []));
    expect(names.size).toBeGreaterThan(3000);
    const isTakenForSlip = (name: string) => /function|constant/.test(spellingMeantBy(name)?.role ?? "");
    expect([...names].filter(isTakenForSlip)).toEqual([]);
  });
});

describe("a launch's arguments", () => {
  const launch = (call: string) => `\nvoid run(int* v, int n) { ${call}; }`;
  const TWO = "__global__ void k(int* v, int n) {}";

  it("are counted, and the missing one is named", () => {
    const [finding] = found("launch-arguments", TWO + launch("k<<<1, 1>>>(v)"));
    expect(finding.message).toMatch(/^This launch passes nothing for n,.* takes: 2; given: 1\.$/);
  });

  it.each([
    [`template <class T> __global__ void k(T* v, int n) {}${launch("k<int><<<1, 1>>>(v)")}`],
    [`__global__ void k(int*, int);${launch("k<<<1, 1>>>()")}`],
    [`namespace a { ${TWO} }${launch("a::k<<<1, 1>>>(v, n, n)")}`],
  ])("are wrong in %s", (text) => expect(found("launch-arguments", text)).toHaveLength(1));

  it.each([
    `__global__ void k(int* v, int n = 1);\n${TWO}${launch("k<<<1, 1>>>(v)")}`,
    `${TWO} __global__ void k(int* v) {}${launch("k<<<1, 1>>>(v)")}`,
    `template <class... A> __global__ void k(A... a) {}${launch("k<<<1, 1>>>(v, n)")}`,
    `${TWO} template <class... A> void run(A... a) { k<<<1, 1>>>(a...); }`,
    `${TWO} void run(void (*k)(int*), int* v) { k<<<1, 1>>>(v); }`,
    `${TWO} template <auto k> void run(int* v) { k<<<1, 1>>>(v); }`,
    `${TWO}${launch("other::k<<<1, 1>>>(v)")}`,
    `${TWO}${launch("k<<<1, 1>>>(v, std::is_same_v<int, float>)")}`,
    `#define BOTH v, n\n${TWO}${launch("k<<<1, 1>>>(BOTH)")}`,
    `#include "lost.h"\n${TWO}${launch("k<<<1, 1>>>(BOTH)")}`,
    `${TWO}${launch("k<<<1, 1>>>(v\n#ifdef SIZED\n, n\n#endif\n)")}`,
  ])("may be right in %s", (text) => expect(found("launch-arguments", text)).toEqual([]));
});

it.each([
  ["a semicolon", "int i = threadIdx.x ‸\n  v[i] = 0;", /could not be read here/],
  ["a parenthesis", "int i = 0;\n  if (i < (4) { ‸\n    v[i] = 0;\n  }", /could not be read here/],
  ["a comma", "int i = 0;\n  for (int j = 0; j < 4; j++) {\n    v[j] = min(i j); ‸\n  }", /could not be read here/],
  ["a loop's semicolon", "int i = 0;\n  for (int j = 0, j < 4; j++) ‸\n    v[j] = i;", /could not be read here/],
  ["a closing brace", "for (;;) {\n    if (v[0] &&\n        v[1]) { ‸\n      v[2] = 0;\n  }", /never to be closed/],
  ["an opening brace", "if (v[0])\n    v[1] = 0;\n  } ‸\n  v[2] = 0;", /never opened/],
])("marks a kernel that lacks %s at that line", (_what, body, message) => {
  const marked = `__global__ void k(int* v) {\n  ${body}\n}\n\nint main() {}\n`;
  const line = marked.slice(0, marked.indexOf("‸")).split("\n").length;
  const notices = noticesOf(describeUnit(factsOf(marked.replace("‸", "")), [], [], {}));
  expect(notices).toMatchObject([{ place: { line }, message: expect.stringMatching(message) }]);
});

it.each([
  ["a parameter", "__global__ void k(int* v,\n  int n\n  int m) {}", /Kernel 'k' was skipped/],
  ["a helper", `__device__ int f(int x) {\n  return x +;\n}\n${kernel("v[0] = f(1);")}`, /'f' was not checked/],
])("marks %s that cannot be read", (_what, text, message) => {
  const [notice] = noticesOf(describeUnit(factsOf(text), [], [], {}));
  expect(notice.message).toMatch(message);
  expect(notice.place!.line).toBeGreaterThan(1);
});
