import { expect, it } from "vitest";
import { IGNORES_LENGTH, launching, LEAKS, UNGUARDED } from "../workspace/project";
import { inProject } from "./warpwise";

const INCLUDE = '#include "k.cuh"\n';
const PROTOTYPE = "__global__ void scale(float* v);\n";

it("reports a header's kernel once, however many files launch it and whichever is named", async () => {
  const { check } = inProject({
    "k.cuh": UNGUARDED,
    "a.cu": INCLUDE + launching(1000),
    "b.cu": INCLUDE + launching(999),
  });
  for (const [given, files] of [
    [".", 3],
    ["a.cu", 1],
    ["k.cuh", 1],
  ] as const)
    expect(await check(given)).toMatchObject({
      spoken: ["k.cuh:2 missing-bounds-check"],
      files,
      kernels: { analysed: 1 },
    });
});

it("prefers the file that launches a header's kernel to those that only include it", async () => {
  const { check, write } = inProject({ "k.cuh": IGNORES_LENGTH, "bystander.cu": INCLUDE });
  expect((await check(".")).spoken).toEqual(["k.cuh:3 missing-bounds-check"]);
  write({ "main.cu": INCLUDE + launching(1024, "d, n") });
  for (const given of [".", "k.cuh", "bystander.cu"]) expect((await check(given)).spoken).toEqual([]);
});

it("does not report the faults of a file that was only consulted", async () => {
  const { check } = inProject({ "k.cuh": UNGUARDED, "main.cu": INCLUDE + launching(1024) + LEAKS });
  expect((await check("k.cuh")).spoken).toEqual([]);
});

it("judges a separately compiled kernel by its launch elsewhere in the project", async () => {
  const { check } = inProject({
    "warpwise.json": "{}",
    "lib/k.cu": UNGUARDED,
    "app/main.cu": PROTOTYPE + launching(1000),
  });
  for (const given of [".", "lib/k.cu"]) {
    const { spoken, findings } = await check(given);
    expect(spoken).toEqual(["lib/k.cu:2 missing-bounds-check"]);
    expect(findings.flatMap(({ related }) => related)).toContainEqual(
      expect.objectContaining({ file: expect.stringMatching(/^app.main\.cu$/), line: 6 }),
    );
  }
});

it("does not link two programs that share a kernel's name", async () => {
  const { check } = inProject({ "one.cu": UNGUARDED + launching(1024), "two.cu": PROTOTYPE + launching(1000) });
  expect((await check(".")).spoken).toEqual([]);
});

it("treats an included .cu file as a header", async () => {
  const { check } = inProject({ "k.cu": IGNORES_LENGTH, "main.cu": `#include "k.cu"\n${launching(1024, "d, n")}` });
  expect(await check(".")).toMatchObject({ spoken: [], kernels: { analysed: 1 } });
});

it("takes -I and -D from flags, from warpwise.json and from compile_commands.json", async () => {
  const files = { "odd/k.cuh": UNGUARDED, "main.cu": `${INCLUDE}#ifndef N\n#define N 1024\n#endif\n${launching("N")}` };
  const spoken = ["odd/k.cuh:2 missing-bounds-check"];
  expect((await inProject(files).check("-I", "odd", "main.cu")).spoken).toEqual([]);
  expect((await inProject(files).check("-Iodd", "-DN=1000", "main.cu")).spoken).toEqual(spoken);
  const configuration = '{ "includePaths": ["odd"], "defines": ["N=1000"] }';
  expect((await inProject({ ...files, "warpwise.json": configuration }).check("main.cu")).spoken).toEqual(spoken);
  const database = JSON.stringify([{ directory: "..", file: "main.cu", command: "nvcc -Iodd -DN=1000 -c main.cu" }]);
  expect((await inProject({ ...files, "build/compile_commands.json": database }).check("main.cu")).spoken).toEqual(
    spoken,
  );
});
