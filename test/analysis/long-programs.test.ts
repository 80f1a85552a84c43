// Where not everything can be run, the fault is still found, or what was left is said.
import { describe, expect, it } from "vitest";
import { expectMarkedFindings, factsOf, findingsIn, show } from "../rules/harness";

const FILL = `__global__ void fill(float* x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] = 1; }\n`;
const TEN = "#define TEN(x) x x x x x x x x x x\n";
const errorsIn = (text: string) =>
  findingsIn(text)
    .filter(({ severity }) => severity === "error")
    .map(show);
const gapsIn = (text: string) => factsOf(text).gaps.map(({ kind, name }) => `${kind} ${name}`);
const inMain = (bytes: string, body: string, before = "") =>
  `${FILL}${before}\nint main() { float* x; cudaMalloc(&x, ${bytes}); ${body} cudaFree(x); return cudaGetLastError(); }`;

describe("of many launches", () => {
  it.each([
    ["doubles", "for (int n = 1 << 10; n <= 1 << 20; n *= 2) fill<<<(n + 255) / 256, 256>>>(x, n);"],
    ["doubles from 1", "for (int n = 1; n <= 1 << 20; n *= 2) fill<<<(n + 255) / 256, 256>>>(x, n);"],
    ["goes through a helper", "for (int n = 1 << 4; n <= 1 << 20; n *= 2) run(x, n);"],
  ])("a sweep that %s keeps its largest", (_, sweep) => {
    const helper = "void run(float* x, int n) { fill<<<(n + 255) / 256, 256>>>(x, n); }";
    expect(errorsIn(inMain("(1 << 19) * sizeof(float)", sweep, helper))).toEqual([
      expect.stringContaining("x holds 524288"),
    ]);
  });

  it.each([9, 300])("the largest of %i is tried wherever it stands", (count) => {
    const launches = Array.from({ length: count }, (_, i) => `fill<<<4, 256>>>(x, ${i + 1});`);
    launches.splice(count - 2, 0, "fill<<<8, 256>>>(x, 2048);");
    expect(errorsIn(inMain("1024 * sizeof(float)", launches.join("\n")))).toEqual([
      expect.stringContaining("x holds 1024"),
    ]);
  });

  it("those that were not tried are told of", () => {
    const launches = (count: number) =>
      Array.from({ length: count }, (_, i) => `fill<<<4, 256>>>(x, ${i + 1});`).join("");
    expect(gapsIn(inMain("4096", launches(20)))).toEqual([]);
    expect(gapsIn(inMain("4096", launches(300)))).toEqual(["launches fill"]);
  });
});

describe("a long main", () => {
  it("is checked to its end, with its buffers still known", () =>
    expectMarkedFindings(`${TEN}struct Net { float *input, *loss; int steps; };
__global__ void nudge(float* v, int by) { v[threadIdx.x] += by; }
void step(Net* net, int by) { nudge<<<1, 32>>>(net->input, by); net->steps++; }
void layer(Net* net, int by) { TEN(step(net, by);) }
void stage(Net* net, int by) { TEN(layer(net, by);) }
void batch(Net* net, int by) { TEN(stage(net, by);) }
void epoch(Net* net, int by) { TEN(batch(net, by);) }
void teardown(Net* net) { cudaFree(net->input); }
int main() {
  Net net;
  net.steps = 0;
  cudaMalloc(&net.input, 32 * sizeof(float));
  cudaMemset(net.input, 0, 32 * sizeof(float));
  cudaMalloc(&net.loss, sizeof(float)); // expect: memory-leak
  TEN(epoch(&net, 1);)
  if (net.steps < 100000) cudaFree(net.input), net.input = nullptr;
  teardown(&net);
}`));

  it("does not keep a global's old value across a call that it passes over", () => {
    const work = `${TEN}int size; float sink;
void resize() { float s = 0; TEN(TEN(s += 1;)) sink = s; size = 256; }`;
    expect(errorsIn(inMain("1024", "TEN(TEN(size = 4096; resize();)) fill<<<16, 256>>>(x, size);", work))).toEqual([]);
  });

  it("goes through all the stages of a loop whose launches keep growing", () => {
    const warmUp = `${TEN}int s; void warmUp() { TEN(TEN(TEN(s = s + 1; s = s - 1;))) }`;
    const stages = "warmUp(); for (int n = 1; n <= 1 << 16; n *= 2) fill<<<(n + 255) / 256, 256>>>(x, n);";
    expect(errorsIn(inMain("4 << 15", stages, warmUp))).toHaveLength(1);
    expect(errorsIn(inMain("4 << 16", stages, warmUp))).toEqual([]);
  });

  it("says so where its steps run out", () => {
    const loop = "TEN(for (int a = 1; a < 1 << 30; a *= 2) { TEN(TEN(TEN(s = s + a;))) })";
    expect(gapsIn(inMain("4", `${loop}`, `${TEN}int s;`))).toEqual(["steps main"]);
  });

  it("says so where calls nest too deeply", () => {
    const chain = Array.from({ length: 30 }, (_, i) => `void f${i + 1}(float* x) { f${i}(x); }`).join("\n");
    expect(gapsIn(inMain("4", "f30(x);", `void f0(float* x) { fill<<<1, 1>>>(x, 1); }\n${chain}`))).toEqual([
      "depth main",
    ]);
  });
});

it("does not take a loop's later rounds for its first", () =>
  expectMarkedFindings(`bool ready(int);
int main() {
  float* once;
  cudaMalloc(&once, 4);
  for (int step = 0; step < 10; step++) {
    if (!ready(step)) exit(1);
    if (step == 0) cudaFree(once);
  }
}`));

it("gets new memory from an unseen function once the last was freed", () =>
  expectMarkedFindings(`void load() { char* path = findFile("a"); float* d; cudaMalloc(&d, 4); cudaFree(d); free(path); }
void again(int) { char* path = findFile("b"); free(path); }
int main() { again(1); again(2); load(); }`));
