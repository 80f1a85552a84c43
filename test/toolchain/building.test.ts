// With the real nvcc.
import iconv from "iconv-lite";
import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { build } from "../../toolchain/build/build";
import { built, folderWith, MACHINE_TOOLKIT, needs, NO_NVCC, outputOf, realSystem, ROOT } from "./real-machine";

const system = realSystem();
const printing = (value: string, top = "") =>
  `#include <cstdio>\n${top}\n__global__ void k(int* x) { *x = 1; }\nint main() { printf("%s", ${value}); }\n`;

beforeEach((context) => needs(context, MACHINE_TOOLKIT, NO_NVCC));

describe("the cache", () => {
  it("keeps the build of an edited text where it lies under the source's folder, as in a home folder", async () => {
    const at = folderWith({ "a.cpp": "int main() { return 1; }" });
    const atHome = realSystem({ WARPWISE_CACHE_DIR: at(".cache") });
    const request = { files: [at("a.cpp")], texts: { [at("a.cpp")]: "int main() {}" } };
    built(await build(atHome, request));
    expect(await build(atHome, request)).toMatchObject({ cached: true });
  });

  it("builds outside the source folder, and again only when something that counts has changed", async () => {
    const at = folderWith({
      "a.cu": printing("WORD", '#include "word.h"'),
      "inc/word.h": '#define NAME "deep.h"\n#include NAME\n',
      "inc/deep.h": '#define WORD "one"\n',
    });
    const request = { files: [at("a.cu")], includeFolders: [at("inc")] };
    const first = built(await build(system, request));
    expect(readdirSync(at()).sort()).toEqual([".git", "a.cu", "inc"]);
    expect(first.commands).toEqual([expect.stringMatching(/nvcc .*-O3 -g -lineinfo/)]);
    expect(await build(system, request)).toMatchObject({
      cached: true,
      executable: first.executable,
      commands: first.commands,
    });

    writeFileSync(at("inc/deep.h"), '#define WORD "two"\n');
    expect(outputOf(await build(system, request))).toBe("two");
    // A new header that comes earlier in the search.
    writeFileSync(at("word.h"), '#define WORD "three"\n');
    const third = built(await build(system, request));
    expect(outputOf(third)).toBe("three");
    rmSync(third.executable);
    expect(await build(system, request)).toMatchObject({ status: "built", cached: false });
  });

  it("keeps builds that run at once apart", async () => {
    const at = folderWith({ "a.cu": printing("WORD") });
    const words = ["a, b", "$(echo c)", "a, b"];
    const results = await Promise.all(
      words.map((word) => build(system, { files: [at("a.cu")], defines: [`WORD="${word}"`] })),
    );
    expect(results.map(outputOf)).toEqual(words);
  });

  it("keeps neither a stopped build nor one whose source changed under it", async () => {
    const at = folderWith({ "a.cu": printing('"old"') });
    const controller = new AbortController();
    const onCommand = () => void setTimeout(() => controller.abort(), 50);
    expect((await build(system, { files: [at("a.cu")], signal: controller.signal, onCommand })).status).toBe("aborted");
    built(await build(system, { files: [at("a.cu")], onCommand: () => writeFileSync(at("a.cu"), printing('"new"')) }));
    writeFileSync(at("a.cu"), printing('"old"'));
    expect(outputOf(await build(system, { files: [at("a.cu")] }))).toBe("old");
  });
});

describe("awkward names", () => {
  const AWKWARD = "-a $(touch hit) `touch hit`;touch hit,'中文' &";
  const noneRan = () =>
    expect(
      [...readdirSync(ROOT, { recursive: true }), ...readdirSync(".")].filter((name) => path.basename(name) === "hit"),
    ).toEqual([]);

  it.each([AWKWARD, 'say "x" \\ y'])(
    "stay names in the source, -I, -o, the cache and the temporary folder: %s",
    async (name) => {
      const source = `${name}/${name}.cu`;
      const at = folderWith({
        [source]: printing("__FILE__ NEAR FAR", '#include "near.h"\n#include <far.h>\nvoid f() { int unused; }'),
        [`${name}/near.h`]: '#define NEAR " near"\n',
        [`${name}/i${name}/far.h`]: '#define FAR " far"\n',
      });
      const awkward = realSystem({ WARPWISE_CACHE_DIR: at(`${name}/cache`), TMPDIR: at(name) });
      const request = { cwd: at(name), files: [`${name}.cu`], flags: [`-Ii${name}`, "--use_fast_math"], output: name };
      const result = built(await build(awkward, request));
      expect(result.executable).toBe(at(`${name}/${name}`));
      expect(outputOf(result)).toBe(`${at(source)} near far`);
      expect(result.diagnostics).toMatchObject([{ severity: "warning", file: at(source), line: 4, column: 16 }]);
      const address = /^(\w+) T main$/m.exec(execFileSync("nm", [result.executable], { encoding: "utf8" }))[1];
      expect(execFileSync("addr2line", ["-e", result.executable, address], { encoding: "utf8" })).toBe(
        `${at(source)}:6\n`,
      );
      expect(await build(awkward, request)).toMatchObject({ cached: true });
      noneRan();
    },
  );

  it("stay names behind a link with a plain one, which nvcc resolves", async () => {
    const at = folderWith({ [`${AWKWARD}/a.cu`]: printing('"ok"') });
    symlinkSync(at(AWKWARD), at("plain"));
    expect(outputOf(await build(system, { files: [at("plain/a.cu")] }))).toBe("ok");
    noneRan();
  });
});

it("builds UTF-16, GBK, a BOM and CRLF as it builds clean files", async () => {
  // The second byte of 誠 in GBK is a backslash, which would swallow the next line.
  const at = folderWith({
    "A.CU": iconv.encode(printing('"你好" GBK BOM', '#include "plain.h"').replaceAll("\n", "\r\n"), "utf16le", {
      addBOM: true,
    }),
    "plain.h": '#include "gbk.h"\n#include "bom.h"',
    "warpwise.json": '{ "encoding": "gbk" }',
    "gbk.h": iconv.encode('// 中文注释誠\n#define GBK "世界"\n', "gbk"),
    "bom.h": '\uFEFF#define BOM "！"\n',
  });
  expect(outputOf(await build(system, { files: [at("A.CU")] }))).toBe("你好世界！");
});

describe("with no flags given", () => {
  it("finds the other files, nearby headers and relocatable device code, from any of the files", async () => {
    const at = folderWith({
      "app/main.cu":
        '#include <cstdio>\n#include "parts.cuh"\n__global__ void k(int* x) { *x = twice(offset); }\nint main() { printf("%d", Counter().next()); }\n',
      "app/device.cu": "__device__ int offset = 1;\n__device__ int twice(int x) { return 2 * x; }\n",
      "app/counter.cpp": "struct Counter { int next(); };\nint Counter::next() { return 42; }\n",
      "app/other.cu": "int main() {}\n",
      "app/unrelated.cu": "int unrelated() { this does not compile }\n",
      "common/parts.cuh":
        "extern __device__ int offset;\n__device__ int twice(int x);\nstruct Counter { int next(); };\n",
    });
    const result = built(await build(system, { files: [at("app/device.cu")] }));
    expect(outputOf(result)).toBe("42");
    expect(result.sources.map((file) => path.basename(file))).toEqual([
      "main.cu",
      "device.cu",
      "counter.cpp",
      "parts.cuh",
    ]);
    expect(result.commands).toHaveLength(4);
    expect(result.commands[0]).toContain("-rdc=true");
  });

  it("turns on OpenMP, extended lambdas and dynamic parallelism, and what nvcc then asks for", async () => {
    const at = folderWith({
      "a.cu": `#include <algorithm>
        #include <cstdio>
        #include <omp.h>
        template <class F> __global__ void apply(F f) { f(); }
        __global__ void child(int* x) { *x = std::max(x[1], x[2]); }
        __global__ void parent(int* x) { child<<<1, 1>>>(x); }
        void launch() { apply<<<1, 1>>>([] __device__() {}); }
        int main() {
        #pragma omp parallel num_threads(2)
          printf("%d", omp_get_num_threads());
        }`,
    });
    const result = await build(system, { files: [at("a.cu")], profile: "debug" });
    expect(outputOf(result)).toBe("22");
    expect(result.commands.at(-1)).toMatch(/ -g -G .*-rdc=true --extended-lambda .*-fopenmp --expt-relaxed-constexpr/);
  });
});

describe("a failed build", () => {
  const errorsOf = async (text: string) => {
    const at = folderWith({ "a.cu": text });
    const result = await build(system, { files: [at("a.cu")] });
    expect(result.status).toBe("failed");
    expect(result.diagnostics[0].file).toBe(at("a.cu"));
    return result.diagnostics;
  };

  it("has the column in the user's own line, after a macro, a tab and Chinese", async () => {
    const line = "__global__ void k() {\t/* 注释 */ int nope2 = nope; }";
    expect((await errorsOf(`${line}\nint main() { k()；}`)).slice(0, 2)).toMatchObject([
      { line: 1, column: line.indexOf("nope;") + 1 },
      { line: 2, cause: expect.any(String) },
    ]);
    expect(await errorsOf('\t#include "absent.h"')).toMatchObject([
      { line: 1, column: 11, cure: expect.stringContaining("-I") },
    ]);
  });

  it("keeps a message's second line, and the use that led into a template", async () => {
    expect(await errorsOf("__global__ void k(char* p) { atomicAdd(p, 1); }")).toMatchObject([
      { line: 1, column: 30, message: expect.stringContaining("argument types are: (char *, int)") },
    ]);
    expect(await errorsOf("\ntemplate <class T> void f(T t) { t.nope(); }\nint main() { f(1); }")).toMatchObject([
      { line: 2, severity: "error" },
      { line: 3, severity: "note", message: expect.stringContaining("[with T=int]") },
    ]);
  });

  it("puts the errors of ptxas and the linker on a line", async () => {
    const kernel = "\n__global__ void k(int* x) { __shared__ int s[99999]; s[*x] = 1; *x = s[x[1]]; }\nint main() {}";
    expect(await errorsOf(kernel)).toMatchObject([
      { tool: "ptxas", line: 2, cause: expect.stringContaining("48 KiB") },
    ]);
    expect(await errorsOf("\nvoid h(); int main() { h(); }")).toMatchObject([
      { tool: "linker", line: 2, cause: expect.stringContaining("defines it") },
    ]);
  });
});
