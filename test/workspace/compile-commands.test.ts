import { execaSync } from "execa";
import fc from "fast-check";
import iconv from "iconv-lite";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { splitCommand } from "../../server/src/workspace/command-words";
import { architectureDefines, macroNameOf } from "../../server/src/workspace/compilation";
import { createProjects } from "../../server/src/workspace/projects";
import { findOnPath } from "../on-path";
import { createProject } from "./project";

function optionsOf(file: string, entries: object[], more = {}) {
  const project = createProject(more);
  const database = entries.map((entry) => ({ directory: project.root, ...entry }));
  project.write({ "compile_commands.json": JSON.stringify(database) });
  const projects = createProjects({});
  const options = projects.optionsFor(project.at(file));
  const includePaths = options.includePaths.map((folder) => path.relative(project.root, folder));
  return { ...options.compilation!, includePaths, defines: options.defines, problems: projects.problems, project };
}

const ofCommand = (command: string, more = {}) => optionsOf("k.cu", [{ file: "k.cu", command }], more);

describe("a command", () => {
  it("gives every spelling of -I and -D", () => {
    const command =
      'nvcc -I a -I"b c" --include-path=d,e -I=f -isystem g -Xcompiler -Ih -DA -D B=2 -DC=3,D=4 -DS=\\"x,y\\" -DGONE -UGONE -D=N=1 -Xcompiler=-DM=1 -c k.cu';
    expect(ofCommand(command)).toMatchObject({
      includePaths: ["h", "a", "b c", "d", "e", "f"],
      defines: ["M=1", "A", "B=2", "C=3", "D=4", 'S="x,y"', "N=1"],
    });
  });

  it("gives the macros that the real nvcc defines", ({ skip }) => {
    skip(!findOnPath("nvcc") || process.platform === "win32", "needs nvcc on a POSIX system");
    const args = [
      ...["-D=T_A=1", "-Xcompiler=-DT_B=2,-DT_C=3", "-Xcompiler", "-DT_D=4 -UT_B", "-DT_C=5", "-DT_E=6\\,7,T_F"],
      ...['-DT_G="x,y"', "--define-macro", "T_H=8", "--define-macro=T_I,T_J", "-U=T_I", "-Xptxas", "-DT_K"],
      ...["-optf=one.rsp,two.rsp", "-Xcompiler", "@host.rsp", "--compiler-options", '"-DT_O=1,2"'],
      ...["-forward-unknown-to-host-compiler", "-Wp,-DT_P=9", "-std", "c++20", "-rdc=true", "-G"],
      ...["--extended-lambda", "--expt-relaxed-constexpr", "--default-stream", "per-thread"],
      "--generate-code=arch=compute_86,code=[compute_86,sm_86]",
    ];
    const files = { "k.cu": "", "one.rsp": '"-DT_L=a b"', "two.rsp": "-DT_M\n-UT_J", "host.rsp": "-DT_N=1,2" };
    const read = optionsOf("k.cu", [{ file: "k.cu", arguments: ["nvcc", ...args] }], files);
    const ours = [...read.defines, ...read.impliedDefines, ...architectureDefines("86", read.architectures)];
    const names = new Set(ours.map(macroNameOf));
    const { stdout } = execaSync("nvcc", [...args, "-E", "-Xcompiler=-dM", "k.cu"], { cwd: read.project.root });
    const theirs = [...stdout.matchAll(/^#define (\w+) (.*)$/gm)]
      .filter(([, name]) => name.startsWith("T_") || names.has(name))
      .map(([, name, value]) => `${name}=${value}`);
    expect(theirs).toHaveLength(20);
    expect(ours.map((define) => (define.includes("=") ? define : `${define}=1`)).sort()).toEqual(theirs.sort());
  });

  it.each([
    ["ccache /usr/bin/g++-12 -DF(a,b)=a -I a,b", { defines: ["F(a,b)=a"], includePaths: ["a,b"], isCuda: false }],
    [
      "clang++ -x cuda --cuda-gpu-arch=sm_70 -include p.h",
      { architectures: ["70"], isCuda: true, preIncludes: ["p.h"] },
    ],
    [
      'C:\\VS\\cl.exe /DA=\\"x\\" /D B /Iinc /std:c++20',
      { defines: ['A="x"', "B"], includePaths: ["inc"], impliedDefines: ["__cplusplus=202002L"] },
    ],
    [
      "nvcc -x=cu -gencode arch=compute_100a,code=sm_100a -arch compute_75 -code=sm_80",
      { architectures: ["75", "100a"], isCuda: true },
    ],
    ["nvcc -arch=native", { architectures: [] }],
  ])("reads %s", (command, expected) => expect(ofCommand(command)).toMatchObject(expected));

  it("follows any number of response files, even one that names itself", () => {
    const chain = Object.fromEntries(Array.from({ length: 30 }, (_, i) => [`${i}.rsp`, `-optf ${i + 1}.rsp`]));
    const read = ofCommand("nvcc --options-file 0.rsp", { ...chain, "30.rsp": '-I"inc" -optf 30.rsp' });
    expect(read).toMatchObject({ includePaths: ["inc"], problems: [] });
  });

  it.each([
    ["nvcc -optf gone.rsp", "gone.rsp could not be read"],
    ['nvcc -DA="b', "A quote is left open"],
  ])("says that the flags of %s are lost", (command, cause) =>
    expect(ofCommand(command).problems).toMatchObject([{ message: expect.stringContaining(cause) }]),
  );

  it("leaves out the toolkit's own headers", () =>
    expect(ofCommand("nvcc -Icuda -Imine", { "cuda/cuda_runtime_api.h": "" }).includePaths).toEqual(["mine"]));
});

describe("a database", () => {
  it("lends a header the options of the nearest CUDA source, and gives a C++ file its own", () => {
    const entries = ["a/x.cu", "b/y.cu", "b/z.cu", "b/deep/host.cpp"].map((file) => ({
      file,
      command: `nvcc -D${path.parse(file).name}`,
    }));
    const defines = ["b/deep/h.cuh", "b/z.cuh", "b/deep/host.cpp"].map((file) => optionsOf(file, entries).defines);
    expect(defines).toEqual([["y"], ["z"], ["host"]]);
  });

  const listing = (...files: string[]) =>
    JSON.stringify(files.map((file) => ({ file: `../${file}`, command: `nvcc -D${path.parse(file).name}` })));

  it.each([
    ["a repository below it", { "mine/.git/HEAD": "" }, ["other/x.cu"], "mine/a.cu", []],
    ["a header there", { "mine/.git/HEAD": "" }, ["other/x.cu"], "mine/a.cuh", []],
    [
      "a worktree below it",
      { ".git/HEAD": "", "mine/.git": "gitdir: ../.git/worktrees/mine" },
      ["x.cu"],
      "mine/a.cu",
      [],
    ],
    ["a stranger with no repository", {}, ["other/x.cu"], "mine/a.cu", []],
    ["a project below it", { "mine/warpwise.json": "{}" }, ["other/x.cu"], "mine/a.cuh", []],
    ["a repository that it builds", { "mine/.git/HEAD": "" }, ["x.cu", "mine/src/own.cu"], "mine/a.cuh", ["own"]],
    ["a new file of its repository", { ".git/HEAD": "" }, ["other/x.cu"], "mine/a.cu", ["x"]],
    ["a submodule", { ".git/HEAD": "", "mine/.git": "gitdir: ../.git/modules/mine" }, ["x.cu"], "mine/a.cuh", ["x"]],
    ["a new file among its sources", {}, ["other/x.cu"], "other/new/a.cu", ["x"]],
    [
      "a project that names it",
      { "mine/.git/HEAD": "", "mine/warpwise.json": '{ "compileCommands": "../build" }' },
      ["x.cu"],
      "mine/a.cu",
      ["x"],
    ],
  ])("lends only what is due to %s", (_, files, listed, file, defines) => {
    const { at } = createProject({ ...files, "build/compile_commands.json": listing(...listed) });
    expect(createProjects({}).optionsFor(at(file)).defines).toEqual(defines);
  });

  it.each(["utf-8", "utf-16le"])("may be saved as %s with a byte order mark", (encoding) => {
    const { at } = createProject({
      "build/compile_commands.json": iconv.encode(listing("a.cu"), encoding, { addBOM: true }),
    });
    expect(createProjects({}).optionsFor(at("a.cu")).defines).toEqual(["a"]);
  });

  it.skipIf(process.platform === "win32")("knows a file that it lists by way of a link", () => {
    const { at } = createProject({ "real/b.cu": "", "build/compile_commands.json": listing("real/a.cu", "link/b.cu") });
    symlinkSync("real", at("link"));
    expect(createProjects({}).optionsFor(at("real/b.cu")).defines).toEqual(["b"]);
  });
});

describe("splitting", () => {
  it.each([
    ["typed", `"C:\\My Tools\\" --name='a b' "" \\\\host\\$x`, ["C:\\My Tools\\", "--name=a b", "", "\\\\host\\$x"]],
    ["typed", "srun 'open", undefined],
    ["posix", `a\\ b -DS=\\"x\\" "\\"\\$\\n" '\\'`, ["a b", '-DS="x"', '"$\\n', "\\"]],
    [
      "windows",
      `C:\\a.exe -I"C:\\b c\\\\" \\\\host\\it's -DS=\\"x\\"`,
      ["C:\\a.exe", "-IC:\\b c\\", "\\\\host\\it's", '-DS="x"'],
    ],
  ] as const)("reads the %s line %s", (dialect, line, words) => expect(splitCommand(line, dialect)).toEqual(words));

  it("undoes each system's quoting", () => {
    const word = fc.string({ unit: fc.constantFrom(..."a \\\"'$") });
    const forWindows = (text: string) =>
      `"${text.replace(/(\\*)("|$)/g, (_, slashes, mark) => slashes + slashes + (mark && '\\"'))}"`;
    const forShell = (text: string) => `"${text.replace(/["\\$]/g, "\\$&")}"`;
    const property = fc.property(fc.array(word), (words) => {
      expect(splitCommand(words.map(forWindows).join(" "), "windows")).toEqual(words);
      expect(splitCommand(words.map(forShell).join(" "), "posix")).toEqual(words);
    });
    fc.assert(property, { seed: 1 });
  });
});
