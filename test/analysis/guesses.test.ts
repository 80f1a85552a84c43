import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { GUESS, GUESSED_WORDS } from "../../server/src/analysis/guesses";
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
] as const)("%s goes by whole words", (guess, matching, others) => {
  expect([...matching, ...others].filter((name) => GUESS[guess](name))).toEqual(matching);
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
