// Silence means that it looked.
import { execa } from "execa";
import iconv from "iconv-lite";
import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { launching, LEAKS, OVERRUNS, UNGUARDED } from "../workspace/project";
import { CLI, inProject, PLAIN_ENGLISH } from "./warpwise";

const PROTOTYPE = "__global__ void scale(float* v);\n";
const HEAVY = `/*${" ".repeat(120_000)}*/\n`;

/** Ten callers, too long to be read in one group, of which the last alone overruns. */
function callers(top: string) {
  const caller = (i: number) => `${top}#include "heavy.h"\n${launching(i === 9 ? 1000 : 1024, "d", `f${i}`)}`;
  return { "heavy.h": HEAVY, ...Object.fromEntries(Array.from({ length: 10 }, (_, i) => [`u${i}.cu`, caller(i)])) };
}

describe("every caller is heard", () => {
  it("of a kernel that is compiled apart, though its own file launches it too", async () => {
    const { check } = inProject({ "k.cu": UNGUARDED + launching(1024, "d", "own"), ...callers(PROTOTYPE) });
    for (const given of [".", "k.cu"])
      expect(await check(given)).toMatchObject({ spoken: ["k.cu:2 missing-bounds-check"], problems: [] });
  });

  it("of a header, through other headers, and beside a caller that was named", async () => {
    const { check } = inProject({ "k.cuh": UNGUARDED, "all.h": '#include "k.cuh"', ...callers('#include "all.h"\n') });
    expect((await check("k.cuh", "u0.cu")).spoken).toEqual(["k.cuh:2 missing-bounds-check"]);
  });

  it("of a device function in a header, and of a launch in a header", async () => {
    const { check } = inProject({
      "put.cuh": "__device__ void put(int* s) {\n  s[threadIdx.x] = 1;\n}\n",
      "user.cu":
        '#include "put.cuh"\n__global__ void k() { __shared__ int s[4]; put(s); }\nvoid f() { k<<<1, 32>>>(); }',
      "k.cu": UNGUARDED,
      "go.h": `${PROTOTYPE}inline void go(float* d, int blocks) { scale<<<blocks, 256>>>(d); }`,
      "main.cu": '#include "go.h"\nint main() { float* d; cudaMalloc(&d, 4000); go(d, 4); cudaFree(d); }',
    });
    expect((await check("put.cuh", "k.cu")).spoken).toEqual(["k.cu:2 missing-bounds-check", "put.cuh:2 out-of-bounds"]);
  });
});

describe("what was left unchecked", () => {
  it("is told in the text, the JSON and SARIF, and fails only --strict", async () => {
    const { run, check } = inProject({
      "a/k.cu": UNGUARDED,
      "b/k.cu": UNGUARDED,
      "main.cu": PROTOTYPE + launching(1000),
      ".git/HEAD": "",
    });
    const message = expect.stringMatching(/launch of 'scale' in \.\..main\.cu was not tried/);
    expect(await run("check", "a")).toMatchObject({ exitCode: 0, stdout: message, stderr: "" });
    expect(await check("--strict", "a")).toMatchObject({
      exitCode: 1,
      problems: [{ unchecked: "callers", refused: false, message }],
    });
    const { invocations } = JSON.parse((await run("check", "--format", "sarif", "a")).stdout).runs[0];
    expect(invocations[0].toolExecutionNotifications).toMatchObject([{ level: "warning", message: { text: message } }]);
  });

  it("includes the rest of a host function that passes the limit of work", async () => {
    const calls = "#define TEN(x) x x x x x x x x x x\n#define MANY(x) TEN(TEN(TEN(x)))\n";
    const loops = `${"for (int i = 0; i < n; i++) ".repeat(5)}{ MANY(n = n * n + n / 3 - n % 7 + n * 5 + n * n;) }`;
    const report = await inProject({ "a.cu": `${calls}int main(int n) {\n  cudaFree(0);\n  TEN(${loops})\n}` }).check(
      "a.cu",
    );
    expect(report.problems).toMatchObject([
      { line: 3, unchecked: "steps", message: expect.stringContaining("'main'") },
    ]);
  });

  it("includes the launches of a caller that is past a limit", async () => {
    const deep = `void f() { int x = ${"(".repeat(300)}1${")".repeat(300)}; scale<<<1, 1>>>(0); }`;
    const { check } = inProject({ "k.cu": UNGUARDED, "u.cu": PROTOTYPE + deep });
    expect((await check("k.cu")).problems).toMatchObject([
      { file: "k.cu", unchecked: "callers", message: expect.stringContaining("u.cu") },
    ]);
  });

  it("includes a file that an #if hides on this platform, and an #error that is reached", async () => {
    const { check } = inProject({
      "warpwise.json": '{ "platform": "linux" }',
      "a.cu": `#ifdef _WIN32\n${OVERRUNS}#endif\n`,
      "b.cu": "#ifndef _MSC_VER\n#error for Windows\n#endif\n",
    });
    const problems = [
      { file: "a.cu", unchecked: "branch" },
      { file: "b.cu", line: 2, unchecked: "error" },
    ];
    expect(await check("--strict", ".")).toMatchObject({ exitCode: 1, spoken: [], problems });
    expect(await check("--platform", "windows", ".")).toMatchObject({
      spoken: ["a.cu:3 missing-bounds-check"],
      problems: [],
    });
  });

  it("includes a launch or a runtime call that does not parse, but no other host statement", async () => {
    const { check } = inProject({
      "launch.cu": `${UNGUARDED}void f(float* d) { scale<<<4, 256>>>(d @); }`,
      "member.cu": "struct S {\n  void f(float* d) {\n    cudaFree(d)\n    cudaFree(d);\n  }\n};",
      "other.cu": "void f(float* d) {\n  int a = 1 +;\n  cudaFree(d);\n}",
    });
    const problems = [
      { file: "launch.cu", unchecked: "syntax" },
      { file: "member.cu", line: 3, unchecked: "syntax" },
    ];
    expect(await check("--strict", ".")).toMatchObject({ exitCode: 1, problems });
  });

  it("includes what a comment, a raw string or an #if takes that is never closed", async () => {
    const { check } = inProject({
      "comment.cu": `int a;\n/* oops\n${OVERRUNS}`,
      "fine.cu": '#if 0\n#else\nconst char* s = R"x(/* )" )x"; // /*\n#endif\n/**/',
      "guarded.cuh": `#ifndef G\n#define G\n#if 0\n${UNGUARDED}#endif\n`,
      "if.cu": `__global__ void ok() {}\n#if 0\n${OVERRUNS}`,
      "raw.cu": `const char* s = R"x(abc)";\n${OVERRUNS}`,
    });
    const problems = [
      { file: "comment.cu", line: 2, message: expect.stringContaining("/* is never closed") },
      { file: "if.cu", line: 2, message: expect.stringContaining("no #endif") },
      { file: "raw.cu", line: 1, message: expect.stringContaining('R"x( is never closed') },
      { file: "guarded.cuh", message: expect.stringContaining("no #endif") },
    ].map((problem) => ({ ...problem, unchecked: "syntax" }));
    expect(await check("--strict", ".")).toMatchObject({ exitCode: 1, problems });
  });

  it("does not include a launched kernel whose __global__ is in an unknown macro: that is analysed", async () => {
    const heads = ["KERNEL void", "static KERNEL(256) void", "template <class T = int> KERNEL void", "VOID_KERNEL"];
    const files = heads.map((head, i) => [
      `k${i}.cu`,
      `namespace n { ${head} k() {\n  __shared__ int s[32]; s[40] = 1;\n} }\nAPI void go() { n::k<<<1, 1>>>(); }`,
    ]);
    expect(await inProject(Object.fromEntries(files)).check(".")).toMatchObject({
      spoken: heads.map((_, i) => `k${i}.cu:2 out-of-bounds`),
      kernels: { analysed: heads.length, skipped: 0 },
    });
  });

  it("nor one that only another file launches", async () => {
    const hidden = UNGUARDED.replace("__global__", "KERNEL");
    const projects = [
      { "k.cu": hidden, "main.cu": PROTOTYPE.replace("__global__", "KERNEL") + launching(1000, "d", "main") },
      { "k.cu": `#define KERNEL __global__\n${hidden}`, "main.cu": PROTOTYPE + launching(1000, "d", "main") },
      { "k.cuh": hidden, "main.cu": `#include "k.cuh"\n${launching(1000, "d", "main")}` },
    ];
    for (const files of projects)
      for (const given of [".", Object.keys(files)[0]!])
        expect(await inProject(files).check(given)).toMatchObject({
          spoken: [expect.stringMatching(/^k\.cuh?:\d missing-bounds-check$/)],
          kernels: { analysed: 1, skipped: 0 },
          problems: [],
        });
  });

  it("includes code for the GPU behind an unknown macro, where nothing launches or calls it", async () => {
    const lines = [
      "KERNEL void direct(float* v) { v[threadIdx.x] = 0; }",
      "KERNEL void indirect(float* v) { v[lane()] = 0; }",
      "DEVICE int lane() { return threadIdx.x % 32; }",
      "DEVICE void clear(float* v) { v[threadIdx.x] = 0; }",
      "__global__ void plain(float* v) { clear(v); }",
      "API void onHost(int n) { dim3 blockDim(n); each(n, [] __device__ () { return threadIdx.x; }); }",
    ];
    const problems = [1, 2].map((line) => ({ file: "k.cu", line, unchecked: "macro" }));
    expect(await inProject({ "k.cu": lines.join("\n") }).check("--strict", ".")).toMatchObject({
      exitCode: 1,
      problems,
    });
  });

  it("includes a kernel in a Python string that cannot be worked out", async () => {
    const { check } = inProject({
      "k.py": `RawKernel(prelude() + """${UNGUARDED}""", "scale")`,
      "plain.py": "print(1)",
    });
    expect(await check("--strict", ".")).toMatchObject({
      exitCode: 1,
      files: 1,
      problems: [{ file: "k.py", unchecked: "kernel" }],
    });
  });
});

it("refuses a named file that it does not understand, and takes CUDA under any name", async () => {
  const refused = { "README.md": LEAKS, Makefile: "all:\n\tnvcc a.cu", "x.ipynb": '{"__global__": 1}' };
  const report = await inProject({ ...refused, "kernel.txt": LEAKS }).check(...Object.keys(refused), "kernel.txt");
  expect(report).toMatchObject({ exitCode: 2, files: 1, spoken: ["kernel.txt:3 memory-leak"] });
  expect(report.problems).toMatchObject(Object.keys(refused).map((file) => ({ file, refused: true })));
});

it("reads files in the encoding that the project names, on every thread", async () => {
  // In Shift JIS the second byte of 表 is a backslash, which would take the next line into the comment.
  const source = iconv.encode(LEAKS.replace("float* d;", "float* d; // 表"), "shift_jis");
  const { check } = inProject({ "warpwise.json": '{ "encoding": "shift_jis" }', "a.cu": source, "b.cu": source });
  expect((await check("--jobs", "2", ".")).spoken).toEqual(["a.cu:3 memory-leak", "b.cu:3 memory-leak"]);
});

describe.skipIf(!existsSync("/dev/full"))("output that is cut short", () => {
  const inShell = (script: string, ...args: string[]) =>
    execa("sh", ["-c", script, "sh", process.execPath, CLI, ...args], {
      cwd: inProject({ "a.cu": LEAKS }).root,
      env: PLAIN_ENGLISH,
      reject: false,
    });

  it.each(["check --format sarif a.cu", "rule", "check --help"])(
    "by a limit on size gives `%s` status 2",
    async (line) =>
      expect(await inShell('ulimit -f 1; exec "$@" > out', ...line.split(" "))).toMatchObject({
        exitCode: 2,
        stderr: expect.stringContaining("cut short"),
      }),
  );

  it.each(["check a.cu", "occupancy --arch sm_90 --registers 40 --block 256"])(
    "by a full disk gives `%s` status 2",
    async (line) =>
      expect(await inShell('exec "$@" > /dev/full', ...line.split(" "))).toMatchObject({
        exitCode: 2,
        stderr: "warpwise: The output was cut short. The disk is full.",
      }),
  );

  it("counts on standard error too", async () =>
    expect((await inShell('exec "$@" 2> /dev/full', "check", "--write-baseline", "b.json", ".")).exitCode).toBe(2));
});
