// With the real CMake, make and nvcc.
import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { beforeEach, expect, it } from "vitest";
import { build } from "../../toolchain/build/build";
import { findProject, listTargets } from "../../toolchain/build/project";
import { findProgram } from "../../toolchain/system/search";
import { built, folderWith, MACHINE_TOOLKIT, needs, NO_NVCC, outputOf, realSystem } from "./real-machine";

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

it("configures with a preset, adds to its flags, and gives host code its lines", async (context) => {
  needs(context, await findProgram(system, "cmake"), "needs CMake");
  const preset = (name: string, more = {}) => ({ name, inherits: "base", ...more });
  const at = folderWith({
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nproject(p CUDA CXX)\nadd_executable(p main.cpp k.cu)\n",
    "CMakePresets.json": JSON.stringify({
      version: 3,
      configurePresets: [
        { name: "base", hidden: true, binaryDir: "${sourceDir}/out", environment: { CUDAARCHS: "86" } },
        preset("debug"),
        preset("windows-release", { condition: { type: "equals", lhs: "${hostSystemName}", rhs: "Windows" } }),
        preset("release", { cacheVariables: { CMAKE_CUDA_FLAGS_RELEASE: "-DN=7", CMAKE_CXX_FLAGS: "-DM=3" } }),
      ],
    }),
    "main.cpp": '#include "k.h"\nint main() { printf("%d %d %d", M, n(), arch()); }\n',
    "k.h": 'extern "C" int printf(const char*, ...);\nint n();\nint arch();\n',
    "k.cu": "int n() { return N; }\nint arch() { return __CUDA_ARCH_LIST__; }\n",
  });
  const result = built(await build(system, { files: [at()] }));
  expect(outputOf(result)).toBe("3 7 860");
  expect(result.notes).toContain("Configured with the preset release. Choose another with --preset: debug.");
  expect(result.target).toEqual({ name: "p", project: at() });
  expect(result.sources).toEqual(["main.cpp", "k.cu", "k.h", "CMakeLists.txt"].map((name) => at(name)));
  expect(readdirSync(at())).not.toContain("out");
  const places = execFileSync("nm", ["--line-numbers", result.executable], { encoding: "utf8" });
  expect(places).toContain(` main\t${at("main.cpp")}:2`);
  expect(places).toContain(` _Z1nv\t${at("k.cu")}:1`);

  const refusal = async (options) => (await build(system, { files: [at()], ...options })).explanation;
  expect((await refusal({ preset: "nope" })).cure).toContain("debug, release");
  writeFileSync(at("CMakePresets.json"), "{");
  expect((await refusal({})).cure).toContain("--no-preset");
});

it.for([
  ["make", "Makefile", "app: a.o\n\tnvcc a.o -lword -o $@\na.o: a.cpp\n\tnvcc -Ifar -Xcompiler=@flags.txt -c a.cpp\n"],
  [
    "cmake",
    "CMakeLists.txt",
    `cmake_minimum_required(VERSION 3.18)\nproject(p CXX)\nadd_executable(app a.cpp)\ntarget_link_libraries(app word)
     target_include_directories(app PRIVATE far)\ntarget_compile_options(app PRIVATE @\${CMAKE_SOURCE_DIR}/flags.txt)\n`,
  ],
])("never runs an old program because %s did not see a change", async ([tool, name, text], context) => {
  needs(context, await findProgram(system, tool), `needs ${tool}`);
  const at = folderWith({
    [name]: text,
    "a.cpp":
      '#include "h.h"\nextern "C" int printf(const char*, ...);\nint word();\nint main() { printf("%d%d%d", H, F, word()); }',
    "far/h.h": "#define H 1",
    "flags.txt": "-DF=1",
    "lib/w.cpp": "int word() { return W; }",
  });
  const archive = (value: number) =>
    execFileSync("sh", ["-c", `g++ -DW=${value} -c w.cpp && ar rc libword.a w.o`], { cwd: at("lib") });
  const machine = realSystem({ LIBRARY_PATH: at("lib") });
  const printed = [];
  for (const change of [
    () => archive(1),
    () => writeFileSync(at("far/h.h"), "#define H 2"),
    () => writeFileSync(at("h.h"), "#define H 3"),
    () => writeFileSync(at("flags.txt"), "-DF=2"),
    () => archive(2),
  ]) {
    change();
    printed.push(outputOf(await build(machine, { files: [at()] })));
  }
  expect(printed).toEqual(["111", "211", "311", "321", "322"]);
  expect(await build(machine, { files: [at()] })).toMatchObject({ cached: true });
});
