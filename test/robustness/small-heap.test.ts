// Input past a limit, through the real command line with a heap of 512 MB.
import { expect, it } from "vitest";
import { LIMITS, limitMessage } from "../../server/src/source/limits";
import { warpwise } from "../cli/warpwise";
import { createProject, LEAKS, type Files } from "../workspace/project";

const numbered = (count: number, line: (index: number) => string) => Array.from({ length: count }, (_, at) => line(at));
const doubling = numbered(40, (index) => `#define A${index + 1} A${index} A${index}\n`).join("");
const chain = Object.fromEntries(
  numbered(100, String).map((name) => [`${name}.h`, `#include "${Number(name) + 1}.h"`]),
);

async function checkBesideALeak(files: Files) {
  const { root } = createProject({ ...files, "z.cu": LEAKS });
  const env = { NODE_OPTIONS: "--max-old-space-size=512" };
  const { stdout, exitCode } = await warpwise(["check", "--format", "json", "."], { cwd: root, env });
  const report = JSON.parse(stdout);
  expect(report.findings).toContainEqual(expect.objectContaining({ file: "z.cu", rule: "memory-leak" }));
  return { ...report, exitCode };
}

it.each([
  ["fileBytes", () => ({ "a.cu": "x".repeat(LIMITS.fileBytes + 1) })],
  ["tokens", () => ({ "a.cu": "a;".repeat(LIMITS.fileBytes / 2) })],
  ["nesting", () => ({ "a.cu": `__global__ void k() { ${"(".repeat(100_000)}1${")".repeat(100_000)}; }` })],
  ["expandedTokens", () => ({ "a.cu": `#define A0 x\n${doubling}A40` })],
  ["includeDepth", () => ({ "a.cu": '#include "0.h"', ...chain })],
] as const)("refuses what passes %s by name, and checks the other file", async (limit, files) => {
  const { problems, exitCode } = await checkBesideALeak(files());
  expect(problems).toContainEqual(expect.objectContaining({ message: limitMessage(limit), refused: true }));
  expect(exitCode).toBe(2);
});

it("skips a kernel that passes the limit of work, and checks the other file", async () => {
  const helpers = numbered(20, (at) => `__device__ void f${at + 1}(float* x) { f${at}(x); f${at}(x + 1); }\n`);
  const source = `__device__ void f0(float* x) { x[threadIdx.x] += 1; }\n${helpers.join("")}`;
  const { kernels, problems } = await checkBesideALeak({ "a.cu": `${source}__global__ void k(float* x) { f20(x); }` });
  expect(kernels.skipped).toBe(1);
  expect(problems).toMatchObject([{ file: "a.cu", message: expect.stringMatching(/'k'.*limit/) }]);
});
