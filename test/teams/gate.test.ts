import { execa } from "execa";
import { readFileSync, rmSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { inProject, warpwise } from "../cli/warpwise";
import { findOnPath } from "../on-path";
import { FITS, launching, LEAKS, UNGUARDED } from "../workspace/project";
import { gateDatabase, inGate, WIDER_BLOCK } from "./repository";

const hasGit = Boolean(findOnPath("git"));
const BROKEN = "__global__ void broken(float* v) {\n  v[0] = (1 + ;\n";
const GATE_FINDINGS = [
  "src/host.cpp:2 double-free",
  "src/legacy.cpp:1 out-of-bounds",
  "src/old.cu:3 missing-bounds-check",
  "src/tile.cu:4 out-of-bounds",
  "src/tile.cu:6 global-race",
];

describe.skipIf(!hasGit)("a folder's check", () => {
  it("finds every fault of a project under the database that the real CMake writes", async ({ skip }) => {
    skip(!findOnPath("cmake") || !findOnPath("nvcc"), "needs CMake and nvcc");
    const { root, check } = inGate();
    await execa(
      "cmake",
      ["-S", ".", "-B", "build", "-DCMAKE_CUDA_COMPILER_FORCED=ON", "-DCMAKE_CXX_COMPILER_FORCED=ON"],
      { cwd: root },
    );
    expect(await check(".")).toMatchObject({ spoken: GATE_FINDINGS, files: 5, problems: [], exitCode: 1 });
  });

  it("reads the newest and the oldest of several architectures", async () => {
    const newest = "__global__ void k() { __shared__ int s[4];\n#if __CUDA_ARCH__ == 1000\ns[4] = 0;\n#endif\n}";
    const { check } = inGate({
      "build/compile_commands.json": gateDatabase(["75", "80", "100"]),
      "src/new.cu": newest,
    });
    const { spoken, findings } = await check("src/tile.cu", "src/new.cu");
    expect(spoken).toEqual(["src/new.cu:3 out-of-bounds", ...GATE_FINDINGS.slice(-2)]);
    expect(findings.find(({ line }) => line === 4).related.at(-1).message).toBe("when compiled for sm_75");
  });
});

it("reads a header that the database includes ahead of a file, and knows that the file depends on it", async () => {
  const { check } = inProject({
    "compile_commands.json": '[{ "file": "a.cu", "command": "nvcc -Iodd -include n.h" }]',
    ...{ ".git/HEAD": "", "odd/n.h": "#define N 1000\n", "a.cu": UNGUARDED + launching("N") },
  });
  const { findings } = await check("--affected", "odd/n.h");
  expect(findings[0]).toMatchObject({
    file: "a.cu",
    severity: "error",
    message: expect.stringContaining("holds 1000"),
  });
});

it("takes the C and C++ files that use CUDA, are built as CUDA or are included by a pattern, and no others", async () => {
  const plain = "int one() { return 1; }\n";
  const { check } = inProject({
    "warpwise.json": '{ "include": ["more", "*.cu.in"] }',
    "compile_commands.json":
      '[{ "file": "built.cc", "command": "nvcc -x cu" }, { "file": "plain.cc", "command": "cc" }]',
    ...{ "calls.c": LEAKS, "calls.hpp": LEAKS, "built.cc": plain, "more/a.cpp": plain, "k.cu.in": LEAKS },
    ...{
      "plain.cc": plain,
      "quotes.cpp": '// cudaFree(p)\nauto s = "__global__";',
      "more/logo.png": new Uint8Array(9),
    },
    ...{ "hip.h": `#error not for CUDA\n${LEAKS}`, "uses.cu": '#ifdef HIP\n#include "hip.h"\n#endif' },
    ...{ "k.cudafe1.cpp": LEAKS, "build/_deps/a.cu": LEAKS, "env/cuda_runtime_api.h": LEAKS, "env/crt/a.h": LEAKS },
  });
  const spoken = ["calls.c:3 memory-leak", "calls.hpp:3 memory-leak", "k.cu.in:3 memory-leak"];
  expect(await check(".")).toMatchObject({ files: 6, spoken, problems: [] });
});

describe.skipIf(!hasGit)("--changed", () => {
  it("passes an empty change and a deleted file, even under --strict", async () => {
    const { check, run, at } = inGate();
    expect(await check("--strict", "--changed", "HEAD")).toMatchObject({ exitCode: 0, files: 0, stderr: "" });
    rmSync(at("src/old.cu"));
    expect(await run("check", "--strict", "--changed", "HEAD", ".", "src/old.cu")).toMatchObject({
      exitCode: 0,
      stdout: "The change touches no CUDA file that can be checked.",
    });
  });

  it("checks the includers of a header and new files, but not what the other branch did since", async () => {
    const { check, write, git, commit } = inGate();
    git("branch", "topic");
    write({ "src/legacy.cpp": LEAKS });
    commit();
    git("checkout", "--quiet", "topic");
    write(WIDER_BLOCK);
    commit();
    write({ "src/新 file.cu": LEAKS });
    expect(await check("--changed", "main", "src")).toMatchObject({
      files: 2,
      spoken: ["src/scale.cu:5 out-of-bounds", "src/新 file.cu:3 memory-leak"],
    });
  });

  it("follows a launch both ways, a deleted header and a configuration", async () => {
    const caller = (n: number) => `#include "k.h"\n${launching(n)}`;
    const { check, write, commit, at } = inGate({
      "lib/k.cu": UNGUARDED,
      "app/k.h": "__global__ void scale(float* v);\n",
      "app/main.cu": caller(1024),
    });
    rmSync(at("src"), { recursive: true });
    commit();
    write({ "app/main.cu": caller(1000) });
    const spoken = ["lib/k.cu:2 missing-bounds-check"];
    expect(await check("--changed", "HEAD", "lib")).toMatchObject({ spoken, files: 1 });
    commit();
    write({ "lib/k.cu": `${UNGUARDED}\n` });
    expect(await check("--changed", "HEAD")).toMatchObject({ spoken, files: 2 });
    commit();
    rmSync(at("app/k.h"));
    expect((await check("--changed", "HEAD", "app")).files).toBe(1);
    commit();
    write({ "lib/warpwise.json": "{}" });
    expect((await check("--changed", "HEAD")).files).toBe(2);
  });

  it("names the cause where git cannot tell", async () => {
    const { run } = inGate();
    expect(await run("check", "--changed", "origin/main")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("no commit 'origin/main'"),
    });
    expect(await run("check", "--changed", "HEAD", "scr")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("scr: No such"),
    });
    const outside = inProject();
    const env = { GIT_CEILING_DIRECTORIES: outside.at("..") };
    expect(await warpwise(["check", "--changed", "HEAD"], { cwd: outside.root, env })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("not a git repository"),
    });
  });
});

it("--affected reaches past a nested warpwise.json and into a hidden folder, and passes a plain C++ file", async () => {
  const { check } = inProject({
    ...{ ".git/HEAD": "", "lib/warpwise.json": "{}", "lib/n.h": "#define N 1000\n", "plain.cpp": "int x;" },
    ...{ "a.cu": `${UNGUARDED}#include "lib/n.h"\n${launching("N")}`, ".hidden/b.cu": LEAKS, "old.cu": LEAKS },
  });
  expect(await check("--affected", "lib/n.h", ".hidden/b.cu", "plain.cpp")).toMatchObject({
    spoken: [".hidden/b.cu:3 memory-leak", "a.cu:2 missing-bounds-check"],
    files: 2,
  });
});

it.each([
  ["a header that a macro names", "deep.h", '#define H "n.h"\n#include H\n'],
  ["a header that __has_include asks for", "deep.h", '#if __has_include("deep.h")\n#define N 1000\n#endif\n'],
  ["a header that is asked for in vain", "gone.h", "#if !__has_include(<gone.h>)\n#define N 1000\n#endif\n"],
  ["an options file inside another", "inner.rsp", "#define N GIVEN\n"],
])("--affected follows %s, on to the kernel that is launched", async (_, changed, top) => {
  const { check } = inProject({
    "compile_commands.json": JSON.stringify([
      { file: "a.cu", command: "nvcc --options-file outer.rsp" },
      ...["k.cu", "old.cu"].map((file) => ({ file, command: "nvcc" })),
    ]),
    ...{ ".git/HEAD": "", "outer.rsp": "-optf inner.rsp", "inner.rsp": "-DGIVEN=1000" },
    ...{ "n.h": '#include "deep.h"\n', "deep.h": "#define N 1000\n", "k.cu": UNGUARDED, "old.cu": LEAKS },
    "a.cu": `${top}__global__ void scale(float* v);\n${launching("N")}`,
  });
  expect((await check("--affected", changed)).spoken).toEqual(["k.cu:2 missing-bounds-check"]);
});

describe("what fails", () => {
  it.each([
    ["error", "warning", 0],
    ["error", "error", 1],
    ["info", "info", 1],
    ["hint", "hint", 1],
  ])("--fail-on %s gives a finding of severity %s the status %i", async (failOn, level, exitCode) =>
    expect(
      await inProject({ "a.cu": LEAKS }).run("check", "--fail-on", failOn, "--rule", `memory-leak=${level}`, "."),
    ).toMatchObject({ exitCode, stdout: expect.stringContaining("[memory-leak]") }),
  );

  it("--strict fails a skipped kernel and an empty folder, and passes a clean file", async () => {
    const { check } = inProject({ "a.cu": BROKEN, "b.cu": FITS, "empty/a.txt": "" });
    expect(await check("--strict", "a.cu")).toMatchObject({ exitCode: 1, problems: [{ unchecked: "kernel" }] });
    expect(await check("--strict", "empty")).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("no file was checked"),
    });
    expect(await check("--strict", "b.cu")).toMatchObject({ exitCode: 0, stderr: "" });
  });
});

describe("leftovers", () => {
  it("reports comments that silence nothing, where no other build or caller could need them", async () => {
    const { check } = inProject({
      "a.cu": LEAKS.replace("4096);", "4096); // warpwise-disable-line memory-leak, double-free"),
      "guarded.cuh": "#ifndef G\n#define G\n// warpwise-disable-next-line\nint x;\n#endif\n",
      "branch.cu": "#ifdef OTHER\nint x; // warpwise-disable-line memory-leak\n#endif\n",
      "skipped.cu": `// warpwise-disable-file global-race\n${BROKEN}`,
      "k.cuh": `// warpwise-disable-file missing-bounds-check\n${UNGUARDED}`,
      "fits.cu": `#include "k.cuh"\n${launching(1024)}`,
      "overruns.cu": `#include "k.cuh"\n${launching(1000)}`,
    });
    expect(await check("a.cu", "guarded.cuh", "branch.cu", "skipped.cu", "k.cuh", "fits.cu")).toMatchObject({
      exitCode: 0,
      suppressed: 2,
      unusedSuppressions: [
        { file: "a.cu", line: 3, rule: "double-free" },
        { file: "guarded.cuh", line: 3 },
      ],
      stderr: expect.stringContaining("silences no finding of 'double-free'"),
    });
  });

  it("reads a stored baseline of version 1, and reports its stale entries among the files that were checked", async () => {
    const entry = (file: string) => ({ file, rule: "memory-leak", code: "cudaMalloc(&d, 4096);" });
    const { check } = inProject({
      "base.json": JSON.stringify({ version: 1, findings: ["a.cu", "mended.cu", "gone.cu", "other.cu"].map(entry) }),
      ...{ "a.cu": LEAKS, "mended.cu": FITS, "other.cu": FITS },
    });
    expect(await check("--baseline", "base.json", "a.cu", "mended.cu")).toMatchObject({
      ...{ exitCode: 0, baselined: 1, staleBaseline: [entry("mended.cu"), entry("gone.cu")] },
      stderr: expect.stringContaining("mended.cu: The baseline's entry for 'memory-leak'"),
    });
  });
});

describe("--write-baseline", () => {
  const filesIn = (baseline: string) => JSON.parse(readFileSync(baseline, "utf8")).findings.map(({ file }) => file);

  it("loses nothing when several checks write at once", async () => {
    const names = ["a", "b", "c", "d", "e", "f"].map((name) => `${name}.cu`);
    // Many entries keep each writer busy for long enough to meet the others.
    const findings = Array.from({ length: 20_000 }, (_, i) => ({ file: "old.cu", rule: "memory-leak", code: `${i}` }));
    const { run, at } = inProject({
      ...Object.fromEntries(names.map((name) => [name, LEAKS])),
      "old.cu": "",
      "base.json": JSON.stringify({ version: 1, findings }),
    });
    const runs = await Promise.all(names.map((name) => run("check", "--write-baseline", "base.json", name)));
    expect(runs.map(({ exitCode }) => exitCode)).toEqual(names.map(() => 0));
    expect([...new Set(filesIn(at("base.json")))]).toEqual([...names, "old.cu"]);
  });

  it("keeps what another caller found in a shared header", async () => {
    const kernel = "__global__ void k(int i) { __shared__ int s[4];\nif (i == 1) s[4] = 0;\nif (i == 2) s[5] = 0;\n}\n";
    const caller = (i: number) => `#include "k.cuh"\nvoid f() { k<<<1, 1>>>(${i}); }`;
    const { run, at } = inProject({ "k.cuh": kernel, "a.cu": caller(1), "b.cu": caller(2) });
    for (const name of ["a.cu", "b.cu", "b.cu"]) await run("check", "--write-baseline", "base.json", name);
    expect(filesIn(at("base.json"))).toEqual(["k.cuh", "k.cuh"]);
  });
});

describe("formats", () => {
  const twice = LEAKS + LEAKS.replace("work", "more");
  const fromSubfolder = async (format: string, source: string) => {
    const { at } = inProject({ ".git/HEAD": "", "src/a,1%.cu": source, "src/b.cu": BROKEN });
    return (await warpwise(["check", "--format", format, "."], { cwd: at("src") })).stdout as string;
  };

  it("annotates for GitHub, from the repository's root", async () => {
    const [finding, notice] = (await fromSubfolder("github", LEAKS)).split("\n");
    expect(finding).toMatch(
      /^::warning title=Warpwise \(memory-leak\),file=src\/a%2C1%25\.cu,line=3,endLine=3,col=3,endColumn=22::src\/a,1%25\.cu:3: \w/,
    );
    expect(notice).toMatch(/^::warning title=Warpwise,file=src\/b\.cu,line=2,.*Kernel 'broken' was skipped/);
  });

  it("writes GitLab's Code Quality, with fingerprints that differ and outlive a move", async () => {
    const issues = JSON.parse(await fromSubfolder("gitlab", twice));
    expect(issues[0]).toEqual({
      ...{ description: expect.any(String), check_name: "memory-leak", severity: "major" },
      ...{
        fingerprint: expect.stringMatching(/^[\da-f]{32}$/),
        location: { path: "src/a,1%.cu", lines: { begin: 3 } },
      },
    });
    expect(issues[2]).toMatchObject({ check_name: "unchecked", location: { path: "src/b.cu" } });
    const fingerprints = issues.map(({ fingerprint }) => fingerprint);
    expect(new Set(fingerprints).size).toBe(3);
    const moved = JSON.parse(await fromSubfolder("gitlab", `\n\n${twice.replaceAll("  ", "\t")}`));
    expect(moved.map(({ fingerprint }) => fingerprint)).toEqual(fingerprints);
  });

  it("marks suppressed results in SARIF, and links to no file of this machine", async () => {
    const silenced = twice.replace("4096);", "4096); /* warpwise-disable-line memory-leak -- freed at exit */");
    const findings = [{ file: "known.cu", rule: "memory-leak", code: "cudaMalloc(&d, 4096);" }];
    const { run } = inProject({
      "a.cu": silenced,
      "known.cu": LEAKS,
      "base.json": JSON.stringify({ version: 1, findings }),
    });
    const { stdout } = await run("check", "--format", "sarif", "--baseline", "base.json", ".");
    const { results } = JSON.parse(stdout).runs[0];
    expect(results.map(({ suppressions }) => suppressions)).toEqual([
      [{ kind: "inSource", justification: "freed at exit" }],
      [],
      [{ kind: "external" }],
    ]);
    expect(new Set(results.map(({ partialFingerprints }) => partialFingerprints["warpwise/v1"])).size).toBe(3);
    expect(stdout).not.toContain("file://");
    const open = await run("check", "--format", "sarif", "--baseline", "base.json", "--no-suppressed", ".");
    expect(JSON.parse(open.stdout).runs[0].results).toEqual([results[1]]);
  });
});
