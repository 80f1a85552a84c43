// With the real CMake, make and nvcc.
import { readdirSync, writeFileSync } from "node:fs";
import { beforeEach, expect, it } from "vitest";
import { build } from "../../toolchain/build/build";
import { findProject, listTargets } from "../../toolchain/build/project";
import { findProgram } from "../../toolchain/system/search";
import { folderWith, MACHINE_TOOLKIT, needs, NO_NVCC, outputOf, realSystem } from "./real-machine";

const system = realSystem();
const saying = (word: string) => `#include <cstdio>\nint main() { printf("${word}"); }\n`;

beforeEach((context) => needs(context, MACHINE_TOOLKIT, NO_NVCC));

it("lists a CMake project's executables, and builds the one that holds the file", async (context) => {
  needs(context, await findProgram(system, "cmake"), "needs CMake");
  const at = folderWith({
    "课程 1/CMakeLists.txt":
      "cmake_minimum_required(VERSION 3.18)\nproject(two CUDA)\nadd_executable(one one.cu)\nadd_subdirectory(sub)\n",
    "课程 1/one.cu": saying("one"),
    "课程 1/sub/CMakeLists.txt": "add_library(unused unused.cu)\nadd_executable(two two.cu)\n",
    "课程 1/sub/unused.cu": "",
    "课程 1/sub/two.cu": saying("two"),
  });
  const file = at("课程 1/sub/two.cu");
  const project = await findProject(system, file);
  expect(project).toEqual({ kind: "cmake", folder: at("课程 1") });
  expect(await findProject(system, file, at("课程 1/sub"))).toBeUndefined();
  expect(await listTargets(system, project)).toMatchObject({
    status: "ok",
    targets: [{ name: "one" }, { name: "two", sources: [file] }],
  });

  expect(outputOf(await build(system, { files: [file], project }))).toBe("two");
  expect(await build(system, { files: [project.folder], target: "two" })).toMatchObject({ cached: true });
  expect(await build(system, { files: [project.folder] })).toMatchObject({
    status: "refused",
    explanation: { cure: expect.stringContaining("one, two") },
  });
  expect(readdirSync(project.folder).sort()).toEqual(["CMakeLists.txt", "one.cu", "sub"]);

  writeFileSync(file, "int main() { nope; }");
  expect(await build(system, { files: [file], project })).toMatchObject({
    status: "failed",
    diagnostics: [{ file, line: 1 }],
  });
  writeFileSync(at("课程 1/sub/CMakeLists.txt"), "\nnope()\n");
  expect(await listTargets(system, project)).toMatchObject({
    status: "failed",
    diagnostics: [{ file: at("课程 1/sub/CMakeLists.txt"), line: 2 }],
  });
});

it("lists a Makefile's executables, and finds what a phony target writes", async (context) => {
  needs(context, await findProgram(system, "make"), "needs make");
  const at = folderWith({
    Makefile: [
      "NVCC = nvcc\n.PHONY: all quick clean",
      "all: app pattern",
      "app: a.o\n\t$(NVCC) $^ -o $@",
      "%.o: %.cu\n\t$(NVCC) -c $< -o $@",
      "%: %.cu\n\t$(NVCC) $< -o $@",
      "quick:\n\t$(NVCC) b.cu -o other",
      "clean:\n\trm -f app\n",
    ].join("\n"),
    "a.cu": saying("a"),
    "b.cu": saying("b"),
    "pattern.cu": saying("pattern"),
  });
  const project = await findProject(system, at("a.cu"));
  const { targets } = await listTargets(system, project);
  expect(targets.map(({ name, sources }) => [name, sources])).toEqual([
    ["app", [at("a.cu")]],
    ["quick", [at("b.cu")]],
    ["pattern", [at("pattern.cu")]],
  ]);
  expect(readdirSync(at())).not.toContain("app");
  expect(outputOf(await build(system, { files: [at("a.cu")], project }))).toBe("a");
  expect(await build(system, { files: [at()], target: "app" })).toMatchObject({ cached: true });
  expect(outputOf(await build(system, { files: [at()], target: "quick" }))).toBe("b");

  writeFileSync(at("Makefile"), "all:\n  nvcc a.cu\n");
  expect(await listTargets(system, project)).toMatchObject({
    status: "failed",
    diagnostics: [{ file: at("Makefile"), line: 2 }],
  });
});

it("refuses a project whose own build would hand nvcc a name that its shell acts on", async () => {
  const at = folderWith({ "a$(b)/CMakeLists.txt": "project(a CUDA)" });
  expect(await build(system, { files: [at("a$(b)")] })).toMatchObject({
    status: "refused",
    commands: [],
    explanation: { cure: expect.stringContaining("Rename") },
  });
});
