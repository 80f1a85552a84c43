// Whole runs on the CPU, with the real nvcc and host compiler.
import { execa } from "execa";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { parseReport } from "../../../toolchain/report/parse";
import { warpwise } from "../../cli/warpwise";
import { findOnPath } from "../../on-path";
import { folderWith, MACHINE_TOOLKIT, needs, NO_NVCC, ROOT } from "../../toolchain/real-machine";
import { emulate, here } from "./machine";

beforeEach((context) => needs(context, MACHINE_TOOLKIT, NO_NVCC));

const CASES = here("cases.cu");
const lines = readFileSync(CASES, "utf8").split("\n");
const runCase = (name: string, options = {}) =>
  emulate({ files: [CASES], cwd: here("") }, { args: [name], memoryLimitBytes: 64 << 20, ...options });

describe("the host's checks", () => {
  const marks = lines.flatMap((text, index) => {
    const [, name, rule] = /\/\/ (\w+): ([a-z-]+)$/.exec(text) ?? [];
    return name ? [{ name, spoken: `${index + 1} ${rule}` }] : [];
  });
  const WORDS = {
    kernelOverrun: "Thread 232 of block 3 wrote y[1000], but y holds 1000 elements. This happened 72 times.",
    readsDeviceMemory: "The host used device[3], which only the GPU can reach.",
    readsTooEarly: "The host used managed[100] while 'fill' may still be writing it.",
    refillsTooEarly: "The host wrote pinned[1] while 'cudaMemcpyAsync' may still be reading it.",
    racesKernels: "'twice' read device[0], and 'fill' wrote device[0] in another stream, in no fixed order.",
    leaks: "3 KiB allocated here, in 3 blocks, was never freed.",
    passesTheLimit:
      "cudaMalloc failed (cudaErrorMemoryAllocation). It asked for 65 MiB, which would pass the emulator's memory limit.",
  };

  it.for([...new Set(marks.map(({ name }) => name))])("report %s at its line", async (name) => {
    const { spoken, problems, report } = await runCase(name);
    expect(spoken).toEqual(marks.filter((mark) => mark.name === name).map((mark) => mark.spoken));
    if (name in WORDS) expect(problems[0]!.message).toBe(WORDS[name]);
    expect(parseReport(JSON.stringify(report))).toEqual(report);
  });

  it.for([
    ["printsInOrder", "host\ndevice\ndone\n"],
    ["ordersStreams", "8\n"],
    ["sharesBuffers", "8192\n"],
    ["hearsFromCallback", "0\n"],
    ["feedsWaitingKernels", "3\n7\n"],
    ["usesThreads", "196\n"],
  ] as const)("are quiet where the program %s", async ([name, printed]) => {
    const { stdout, spoken, report } = await runCase(name);
    expect({ stdout, spoken, outcome: report.outcome }).toEqual({
      stdout: printed,
      spoken: [],
      outcome: { kind: "exited", code: 0 },
    });
  });
});

it("answers right and wrong calls with the runtime's values and error codes", async () => {
  const { stdout } = await emulate(here("runtime-calls.cu"));
  expect(stdout).toBe(readFileSync(here("runtime-calls.out"), "utf8"));
});

it("lets a program die that aborts inside malloc", async () => {
  const { report } = await runCase("damagesHeap", { timeLimitSeconds: 60 });
  expect(report.outcome).toEqual({ kind: "crashed", signal: "SIGABRT" });
});

it("starts an unchanged program with no compile, and counts in place of timing", async () => {
  await runCase("kernelOverrun");
  const { built, progress, emulation, report } = await runCase("kernelOverrun");
  expect(built.cached).toBe(true);
  expect(progress.map(({ kind }) => kind)).toEqual(["building", "built", "running"]);
  expect(report.trace).toBeUndefined();
  expect(emulation.kernels).toMatchObject([
    { name: "overrun", launches: 3, blocks: 12, threads: 3072, grid: [4, 1, 1] },
  ]);
  expect(emulation.accesses).toMatchObject([{ kernel: "overrun", name: "y", space: "global", operation: "store" }]);
});

it("shows a long kernel's progress, and keeps its counts when it is stopped", async () => {
  const stopper = new AbortController();
  const onProgress = (progress) => progress.kind === "emulating" && progress.blocksDone > 0 && stopper.abort();
  const { report, emulation, spoken } = await runCase("takesLong", { signal: stopper.signal, onProgress });
  expect(report.outcome).toEqual({ kind: "cancelled" });
  expect(emulation.interrupted).toMatchObject({ kernel: "crawl", blocks: 1_000_000 });
  expect(emulation.kernels[0]!.blocks).toBe(emulation.interrupted!.blocksDone);
  expect(spoken).toEqual([]);
});

it("stops a kernel in an endless loop, on whichever core, and names the line", async () => {
  const stopper = new AbortController();
  const onProgress = (progress) => progress.kind === "emulating" && stopper.abort();
  const { emulation } = await runCase("neverEnds", { signal: stopper.signal, onProgress });
  const line = lines.findIndex((text) => text.includes("void countDown")) + 1;
  expect(emulation).toMatchObject({ isComplete: true, interrupted: { kernel: "countDown", site: { line } } });
});

describe("the command line", () => {
  const run = (...args: string[]) =>
    warpwise(["run", "--no-history", ...args], {
      cwd: here(""),
      env: { WARPWISE_CACHE_DIR: path.join(ROOT, "cache") },
    });

  it("keeps standard output for the program, and gives each finding a line and the status 1", async () => {
    const { stdout, stderr, exitCode } = await run("--emulate", "cases.cu", "--", "readsTooEarly");
    expect({ stdout, exitCode }).toEqual({ stdout: "5", exitCode: 1 });
    expect(stderr).toMatch(/^fill +16, 256 +1 +16 +4,096$/m);
    expect(stderr).toMatch(/^cases\.cu:\d+: error: The host used .* \[missing-sync\]$/m);
  });

  it("stops with the status 2 at what is not emulated", async () => {
    const { stdout, stderr, exitCode } = await run("--emulate", "cases.cu", "--", "needsWhatIsMissing");
    expect({ stdout, exitCode }).toEqual({ stdout: "before", exitCode: 2 });
    expect(stderr).toMatch(/^cases\.cu:\d+: error: The run ended at cudaIpcGetMemHandle, /m);
  });

  it.for([["--benchmark"], ["--sanitize"], ["--compare", "old.json"]])(
    "refuses %s, which needs a GPU",
    async (flag) => {
      expect(await run("--emulate", ...flag, "cases.cu")).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining(flag[0]!),
      });
    },
  );
});

const PROJECT = {
  "src/main.cpp": '#include <cstdio>\n#include "answer.h"\nint main() { printf("%d\\n", answer()); }\n',
  "include/answer.h": "int answer();\n",
  "src/answer.cu": `#include "answer.h"
__device__ int scale(int);
__global__ void compute(int *out) { out[threadIdx.x] = scale(BASE); }
int answer() {
  int *out, value;
  cudaMalloc(&out, sizeof value);
  compute<<<1, 2>>>(out);
  cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(out);
  return value;
}
`,
  "src/scale.cu": "__constant__ int factor = 2;\n__device__ int scale(int x) { return factor * x; }\n",
};

describe("a project", () => {
  it("is built by its CMakeLists.txt, with kernels in a shared library", async (context) => {
    needs(context, findOnPath("cmake"), "needs CMake");
    const folder = folderWith({
      ...PROJECT,
      "CMakeLists.txt": `cmake_minimum_required(VERSION 3.19)
project(answer LANGUAGES CXX CUDA)
set(CMAKE_CUDA_ARCHITECTURES 75 90)
include_directories(include)
add_library(kernels SHARED src/answer.cu src/scale.cu)
set_target_properties(kernels PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_definitions(kernels PRIVATE BASE=21)
add_executable(answer src/main.cpp)
target_link_libraries(answer kernels)
`,
    });
    expect(await emulate(folder())).toMatchObject({ stdout: "42\n", spoken: ["3 out-of-bounds"] });
  });

  it("is built as its Makefile says, and leaves no object for a GPU's build to find", async (context) => {
    needs(context, findOnPath("make"), "needs make");
    const folder = folderWith({
      ...PROJECT,
      "src/generator.c": '#include <stdio.h>\nint main() { puts("#define BASE 21"); }\n',
      Makefile: `answer: main.o answer.o scale.o
\tnvcc -arch=sm_75 $^ -o $@
base.h: generator
\t./generator > $@
generator: src/generator.c
\tgcc $< -o $@
%.o: src/%.cu base.h
\t@nvcc -arch sm_75 -dc -Iinclude -include base.h $< -o $@
main.o: src/main.cpp
\tg++ -Wall -I include -c $< -o $@
`,
    });
    const { stdout, spoken, report } = await emulate({ files: [folder()], target: "answer" });
    expect({ stdout, spoken, target: report.program.target?.name }).toEqual({
      stdout: "42\n",
      spoken: ["3 out-of-bounds"],
      target: "answer",
    });
    expect(readdirSync(folder()).sort()).toEqual([".git", "Makefile", "base.h", "generator", "include", "src"]);
  });
});

it("translates only the kernels that a large program launches", async () => {
  const kernels = Array.from(
    { length: 30 },
    (_, index) => `__global__ void k${index}(int *p) { p[0] = p[1] * ${index} + p[2] * p[3] - p[4]; }`,
  );
  const main =
    'int main() { int *p; cudaMallocManaged(&p, 20); p[1] = 2, p[2] = p[3] = p[4] = 0; k21<<<1, 1>>>(p); cudaDeviceSynchronize(); printf("%d", *p); cudaFree(p); }';
  const { stdout, progress } = await emulate(
    folderWith({ "many.cu": ["#include <cstdio>", ...kernels, main].join("\n") })("many.cu"),
  );
  expect(stdout).toBe("42");
  expect(progress.filter(({ kind }) => kind === "translating")).toEqual([
    { kind: "translating" },
    { kind: "translating", kernel: "k21" },
  ]);
});

it("starts a program that links the driver, gives each thread its own default stream, and stops at the driver's call", async () => {
  const folder = folderWith({
    "driver.c": "int cuInit(unsigned flags) { return flags; }\n",
    "main.cu": `#include <cstdio>
#include <cuda.h>
__global__ void set(int *p) { *p = 1; }
int main() {
  int *p;
  cudaStream_t other;
  cudaMalloc(&p, 4), cudaStreamCreate(&other);
  set<<<1, 1, 0, other>>>(p);
  set<<<1, 1>>>(p);
  cuInit(0);
}
`,
  });
  await execa("gcc", ["-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", "driver.c", "-o", "libcuda.so"], {
    cwd: folder(),
  });
  const { spoken, problems } = await emulate({
    files: [folder("main.cu")],
    flags: [`-L${folder()}`, "-lcuda", "--default-stream", "per-thread"],
  });
  expect(spoken).toEqual(["9 stream-race", "10 not-emulated"]);
  expect(problems[1]!.message).toBe("The run ended at cuInit, because CUDA Driver API is not emulated.");
});

it("runs from the least install that the doctor gives", async (context) => {
  const toolkit = process.env.WARPWISE_TEST_LEAST_CUDA;
  needs(context, toolkit, "needs conda-forge's cuda-nvcc-impl in WARPWISE_TEST_LEAST_CUDA; see docs/contributing.md");
  const { stdout, spoken, built } = await emulate({ files: ["templates/hello/main.cu"], toolkit });
  expect({ stdout, spoken, root: built.toolkit.root }).toEqual({
    stdout: expect.stringContaining("PASS"),
    spoken: [],
    root: toolkit,
  });
});
