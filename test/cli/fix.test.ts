import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { expect, it } from "vitest";
import { FULLWIDTH } from "../workspace/project";
import { inProject } from "./warpwise";

const isWindows = process.platform === "win32";
const FIXED = FULLWIDTH.replace("；", ";");

it("names each file that it changed, in every format", async () => {
  const files = { "a.cu": '#include "b.cuh"\n', "b.cuh": FULLWIDTH, "c.cu": FULLWIDTH };
  const { run, check, write } = inProject(files);
  const lines = "Changed b.cuh. Fixes: 1.\nChanged c.cu. Fixes: 1.";
  expect((await run("check", "--fix", ".")).stdout).toContain(lines);
  write(files);
  expect(await check("--fix", ".")).toMatchObject({ fixed: 2, fixedFiles: ["b.cuh", "c.cu"] });
  write(files);
  expect((await run("check", "--fix", "--format", "sarif", ".")).stderr).toContain(lines);
});

it("writes to a header of the project, and not to one that its configuration reaches outside", async () => {
  const { run, at } = inProject({
    "clone/warpwise.json": '{ "includePaths": ["include", "../other"] }',
    "clone/src/a.cu": '#include "own.cuh"\n#include "foreign.cuh"\n',
    "clone/include/own.cuh": FULLWIDTH,
    "other/foreign.cuh": FULLWIDTH,
  });
  const { stderr, exitCode } = await run("check", "--fix", "clone/src");
  expect(readFileSync(at("clone/include/own.cuh"), "utf8")).toBe(FIXED);
  expect(readFileSync(at("other/foreign.cuh"), "utf8")).toBe(FULLWIDTH);
  expect(stderr).toMatch(/foreign\.cuh: The file was not fixed, since it lies outside/);
  expect(exitCode).toBe(1);
});

it("takes no folder above a repository for its project, though its configuration extends one there", async () => {
  const { run, at } = inProject({
    "above/warpwise.json": "{}",
    "above/clone/.git/HEAD": "",
    "above/clone/warpwise.json": '{ "extends": "..", "includePaths": ["../other"] }',
    "above/clone/a.cu": '#include "foreign.cuh"\n',
    "above/other/foreign.cuh": FULLWIDTH,
  });
  expect((await run("check", "--fix", "above/clone")).stderr).toMatch(/foreign\.cuh: The file was not fixed/);
  expect(readFileSync(at("above/other/foreign.cuh"), "utf8")).toBe(FULLWIDTH);
});

it.skipIf(isWindows)("follows no link out of the project, to a file or to a folder", async () => {
  const { run, at } = inProject({
    "clone/a.cu": '#include "lib/b.cuh"\n',
    "other/b.cuh": FULLWIDTH,
    "other/c.cu": FULLWIDTH,
  });
  symlinkSync("../other", at("clone/lib"));
  symlinkSync("../other/c.cu", at("clone/c.cu"));
  for (const paths of [["clone"], ["clone/a.cu", "clone/c.cu"]])
    expect((await run("check", "--fix", ...paths)).stderr.match(/lies outside/g)).toHaveLength(2);
  for (const name of ["other/b.cuh", "other/c.cu"]) expect(readFileSync(at(name), "utf8")).toBe(FULLWIDTH);
});

it("leaves a read-only file alone, whoever runs it", async () => {
  const { run, at } = inProject({ "a.cu": FULLWIDTH });
  chmodSync(at("a.cu"), 0o444);
  expect(await run("check", "--fix", "a.cu")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("read-only"),
  });
  expect(readFileSync(at("a.cu"), "utf8")).toBe(FULLWIDTH);
});

it("counts as safe to fix only what --fix then writes", async () => {
  const { run, check, at } = inProject({
    "clone/warpwise.json": '{ "includePaths": ["../other"] }',
    "clone/a.cu": `#include "foreign.cuh"\n${FULLWIDTH}`,
    "clone/locked.cu": FULLWIDTH,
    "other/foreign.cuh": FULLWIDTH,
  });
  chmodSync(at("clone/locked.cu"), 0o444);
  const { stdout } = await run("check", "clone");
  expect(stdout).toContain("Errors: 3,");
  expect(stdout).toContain("Safe to fix with --fix: 1.");
  expect(await check("--fix", "clone")).toMatchObject({ fixed: 1 });
  expect((await run("check", "clone")).stdout).not.toContain("Safe to fix");
});

it("frees more buffers that leak at one exit than it has rounds", async () => {
  const names = Array.from({ length: 25 }, (_, i) => `v${i}`);
  const allocations = names.map((name) => `  float* ${name};\n  cudaMalloc(&${name}, 4);\n`).join("");
  const { check } = inProject({ "a.cu": `int f(int n) {\n${allocations}  if (n) return 1;\n  return 0;\n}\n` });
  expect(await check("--fix", "a.cu")).toMatchObject({ fixed: 25, findings: [] });
});

it("gives the fix of a hint that the configuration makes a warning", async () => {
  const { run } = inProject({ "a.cu": "__global__ void k() {}\nvoid f() { k<<<1, 1>>>(); }\n" });
  const { stdout } = await run("check", "--rule", "unchecked-launch=warning", "a.cu");
  expect(stdout).toContain("Fix: Check the launch for errors");
});
