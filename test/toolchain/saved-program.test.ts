// The program that runs is the one that was saved. With the real nvcc; .cpp files where that is enough, for speed.
import iconv from "iconv-lite";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { build } from "../../toolchain/build/build";
import { createJournal } from "../../toolchain/build/journal";
import { mentionedInCode } from "../../toolchain/build/mentions";
import { built, folderWith, MACHINE_TOOLKIT, needs, NO_NVCC, outputOf, realSystem } from "./real-machine";

const system = realSystem();
const printing = (value: string, top = "") =>
  `${top}\nextern "C" int printf(const char*, ...);\nint main() { printf("%s", ${value}); }\n`;
const word = (text: string) => `#define WORD "${text}"\n`;

function write(file: string, content: string | Uint8Array) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
}

beforeEach((context) => needs(context, MACHINE_TOOLKIT, NO_NVCC));

describe("the cache", () => {
  /** Builds, sees the cache used, makes the change, and gives what the program printed before and after it. */
  async function around(change: () => void, request, machine = system) {
    const before = outputOf(await build(machine, request));
    expect(await build(machine, request)).toMatchObject({ cached: true });
    change();
    return [before, outputOf(await build(machine, request))];
  }

  it("sees a header appear that __has_include asks for, even through a macro and with no #include", async () => {
    const asking = '#define HAS(name) __has_include(name)\n#if HAS(<sub/option.h>)\n#define WORD "with"\n#else\n';
    const at = folderWith({ "a.cu": printing("WORD", `${asking}${word("without")}#endif`), "inc/sub/other.h": "" });
    const request = { files: [at("a.cu")], includeFolders: [at("inc")] };
    expect(await around(() => write(at("inc/sub/option.h"), ""), request)).toEqual(["without", "with"]);
  });

  it("is not used when a macro names the header that is asked for", async () => {
    const at = folderWith({ "a.cpp": printing('""', '#define NAME "x.h"\n#if __has_include(NAME)\n#endif') });
    built(await build(system, { files: [at("a.cpp")] }));
    expect(await build(system, { files: [at("a.cpp")] })).toMatchObject({ cached: false });
  });

  it.each([
    ["one that a macro names", '#define NAME "w.h"\n#include NAME', { flags: ["-Ifar"] }, "w.h"],
    ["one in a system folder", "#include <w.h>", { flags: ["-Inear", "-isystem", "far"] }, "near/w.h"],
    ["one that the host compiler's flags find", "#include <w.h>", { flags: ["-Xcompiler=-Inear,-Ifar"] }, "near/w.h"],
    ["one that a flag includes", "", { flags: ["-Inear", "-Ifar", "-include", "w.h"] }, "near/w.h"],
    ["the C library's", `${word("far")}#include <errno.h>`, { flags: ["-Inear"] }, "near/errno.h"],
  ])("sees a nearer header hide %s", async (_title, top, options, nearer) => {
    const at = folderWith({ "a.cpp": printing("WORD", top), "far/w.h": word("far") });
    const change = () => write(at(nearer), `#undef WORD\n${word("near")}`);
    expect(await around(change, { files: ["a.cpp"], cwd: at(), ...options })).toEqual(["far", "near"]);
  });

  it("sees a nearer header among those found with no flag", async () => {
    const at = folderWith({ "app/a.cpp": printing("WORD", '#include "w.h"'), "common/w.h": word("far") });
    const change = () => write(at("app/include/w.h"), word("near"));
    expect(await around(change, { files: [at("app/a.cpp")] })).toEqual(["far", "near"]);
  });

  it.each(["a flag", "the environment"])("sees a change in a file of options that %s leads to", async (by) => {
    const at = folderWith({
      "a.cpp": printing('N == 1 ? "one" : "two"'),
      "outer.txt": "-Xcompiler=@inner.txt\n",
      "inner.txt": "-DN=1\n",
    });
    const change = () => write(at("inner.txt"), "-DN=2\n");
    const flags = by === "a flag" ? ["--options-file", "outer.txt"] : ["-O1"];
    const machine = by === "a flag" ? system : realSystem({ NVCC_APPEND_FLAGS: `-optf=${at("outer.txt")}` });
    expect(await around(change, { files: ["a.cpp"], cwd: at(), flags }, machine)).toEqual(["one", "two"]);
  });

  it("sees a library on LIBRARY_PATH change with its size and date kept, and a nearer one appear", async () => {
    const at = folderWith({ "a.cpp": printing("word()", "const char* word();") });
    const archive = (folder: string, text: string) => {
      write(at(`${folder}/w.cpp`), `const char* word() { return "${text}"; }`);
      execFileSync("sh", ["-c", "g++ -c w.cpp && ar rcD libword.a w.o"], { cwd: at(folder) });
      utimesSync(at(`${folder}/libword.a`), 1000, 1000);
    };
    archive("far", "one");
    const machine = realSystem({ LIBRARY_PATH: `${at("near")}:${at("far")}` });
    const request = { files: [at("a.cpp")], flags: ["-lword"] };
    expect(await around(() => archive("far", "two"), request, machine)).toEqual(["one", "two"]);
    expect(await around(() => archive("near", "new"), request, machine)).toEqual(["two", "new"]);
  });

  it("is still used after the program has written a file beside its source", async () => {
    const at = folderWith({ "a.cpp": printing('"same"', "#include <vector>") });
    built(await build(system, { files: [at("a.cpp")] }));
    write(at("results.txt"), "1");
    expect(await build(system, { files: [at("a.cpp")] })).toMatchObject({ cached: true });
  });

  it("knows what the code takes in beside its headers", () => {
    const text = '#embed "a.bin"\nasm(".incbin \\"b.bin\\"");\n#pragma comment(lib, "c")\n#ifdef __has_include\n#endif';
    expect(mentionedInCode(new Map([["a.cu", text]]))).toEqual({
      asked: [],
      embedded: ["a.bin", "b.bin", "c"],
      opaque: [],
    });
  });

  it("is private, though it was not before", async () => {
    const at = folderWith({ "a.cpp": printing('""'), "old/history/run.json": "", "shared/notes.txt": "" });
    const modeOf = (name: string) => statSync(at(name)).mode & 0o777;
    for (const name of ["old", "old/history", "shared"]) chmodSync(at(name), 0o755);
    for (const name of ["old", "new", "shared"])
      built(await build(realSystem({ WARPWISE_CACHE_DIR: at(name) }), { files: [at("a.cpp")] }));
    expect(["old", "old/history", "new", "shared/builds"].map(modeOf)).toEqual([0o700, 0o700, 0o700, 0o700]);
    // It holds other things, so it is not Warpwise's to close.
    expect(modeOf("shared")).toBe(0o755);
  });
});

describe("two files that define the same function", () => {
  const MAIN = printing("solve(1)", "const char* solve(int);");
  const solving = (name: string) => `const char* solve(int n) { return "${name}"; }`;
  const folderOf = (names: string[], more = {}) =>
    folderWith({ "main.cpp": MAIN, ...Object.fromEntries(names.map((name) => [name, solving(name)])), ...more });

  it.each([
    [["solver.cpp", "solver_old.cpp", "solver - 副本 (2).cpp", "Copy of solver.cpp", "old_solver.cpp"], {}],
    [["solve.cpp", "attempt.cpp"], {}],
    [
      ["maths.cpp", "fast.cpp"],
      { "main.cpp": printing("solve(1)", '#include "maths.h"'), "maths.h": "const char* solve(int);" },
    ],
  ])("gives the one that the names point to, and says so: %s", async (names, more) => {
    const result = await build(system, { files: [folderOf(names, more)("main.cpp")] });
    expect(outputOf(result)).toBe(names[0]);
    expect(result.notes.at(-1)).toContain(`Took solve from ${names[0]}, and left out `);
  });

  it("stops and names both when a rival appears, until one is named", async () => {
    const at = folderOf(["solver.cpp"]);
    expect(outputOf(await build(system, { files: [at("main.cpp")] }))).toBe("solver.cpp");
    write(at("solver_v2.cpp"), solving("second"));
    expect(await build(system, { files: [at("main.cpp")] })).toMatchObject({
      status: "refused",
      explanation: {
        cause: expect.stringMatching(/^Several files define solve: solver(_v2)?\.cpp, solver(_v2)?\.cpp\.$/),
      },
    });
    expect(outputOf(await build(system, { files: [at("solver_v2.cpp")] }))).toBe("second");
  });

  it("takes no overload, member or private function for a rival", async () => {
    const at = folderOf(["right.cpp"], {
      "a.cpp": 'const char* solve(double x) { return "overload"; }',
      "b.cpp": 'struct B { const char* solve(int); };\nconst char* B::solve(int n) { return "member"; }',
      "c.cpp": `namespace other { ${solving("other")} }\nnamespace { ${solving("private")} }`,
    });
    expect(outputOf(await build(system, { files: [at("main.cpp")] }))).toBe("right.cpp");
  });
});

it("builds with the macros and folders of warpwise.json, under those that are given", async () => {
  const at = folderWith({
    "a.cpp": printing("WORD SIZE", "#include <w.h>"),
    "headers/w.h": word("n="),
    "warpwise.json": JSON.stringify({ defines: ['SIZE="4096"'], includePaths: ["headers"] }),
  });
  expect(outputOf(await build(system, { files: [at("a.cpp")] }))).toBe("n=4096");
  expect(outputOf(await build(system, { files: [at()], defines: ['SIZE="8"'] }))).toBe("n=8");
  write(at("warpwise.json"), '{ "defines": 5 }');
  expect(await build(system, { files: [at("a.cpp")] })).toMatchObject({
    status: "refused",
    explanation: { cause: expect.stringContaining("warpwise.json:1:") },
  });
});

describe("encodings", () => {
  it.each([
    ["big5", "計算結果"],
    ["shift_jis", "計算結果の表"],
    ["euc-kr", "계산 결과"],
    ["cp1251", "Результат"],
    ["cp1252", "“5 €”"],
  ])("stops on a word in %s and names the key, with which the program prints it", async (encoding, text) => {
    const at = folderWith({ "a.cpp": iconv.encode(printing(`"${text}"`), encoding) });
    expect(await build(system, { files: [at("a.cpp")] })).toMatchObject({
      status: "refused",
      explanation: { cause: expect.stringContaining("a.cpp:3"), cure: expect.stringContaining('"encoding"') },
    });
    write(at("warpwise.json"), JSON.stringify({ encoding }));
    expect(outputOf(await build(system, { files: [at("a.cpp")] }))).toBe(text);
  });

  it("is not troubled by unknown bytes in a comment, nor by a backslash that is half a character", async () => {
    const comments = Buffer.concat([iconv.encode("// café\n", "latin1"), iconv.encode("// 表\n", "shift_jis")]);
    const at = folderWith({ "a.cpp": Buffer.concat([comments, Buffer.from(word("你好") + printing("WORD"))]) });
    expect(outputOf(await build(system, { files: [at("a.cpp")] }))).toBe("你好");
  });

  it("takes the editor's text where the editor knows the encoding, and not where it shows a damaged one", async () => {
    const text = printing('"Результат"');
    const bytes = iconv.encode(text, "cp1251");
    const file = folderWith({ "a.cpp": bytes })("a.cpp");
    expect(outputOf(await build(system, { files: [file], texts: { [file]: text } }))).toBe("Результат");
    for (const damaged of [bytes.toString(), `${bytes.toString()}// edited`])
      expect((await build(system, { files: [file], texts: { [file]: damaged } })).status).toBe("refused");
  });
});

describe("a compilation that nobody watches", () => {
  const compile = (file: string, limits) =>
    createJournal(system, {}, limits).run({
      file: MACHINE_TOOLKIT.nvcc,
      args: ["-ptx", file],
      cwd: path.dirname(file),
    });

  it("is stopped at its limit of memory, and of time", async () => {
    const at = folderWith({ "a.cu": '#include "endless.h"\n' });
    symlinkSync("/dev/zero", at("endless.h"));
    await expect(compile(at("a.cu"), { timeoutMs: 60_000, memoryLimitBytes: 200 << 20 })).rejects.toThrow("at 200 MiB");
    rmSync(at("endless.h"));
    execFileSync("mkfifo", [at("endless.h")]);
    await expect(compile(at("a.cu"), { timeoutMs: 500, memoryLimitBytes: 200 << 20 })).rejects.toThrow("after 0.5 s");
  });
});
