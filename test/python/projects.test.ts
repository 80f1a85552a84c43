import fc from "fast-check";
import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { readEmbedding } from "../../server/src/syntax/python/embedded";
import { loadPythonParser } from "../../server/src/syntax/python/parser";
import { locateEmbedded } from "../../server/src/workspace/python-places";
import { fuzzing } from "../fuzzing";
import { LEAKS } from "../workspace/project";
import { GUARDED, inPython, launching, notebook, UNGUARDED } from "./checking";

const RAW = `import cupy as cp\nkernel = cp.RawKernel(r'''\n${UNGUARDED}''', "scale")\n`;

it("judges a file that Python reads under Python's launches, and counts its kernel once", async () => {
  const reading = (expression: string, n: number) =>
    `import os, cupy as cp\nfrom pathlib import Path\nkernel = cp.RawKernel(${expression}, "scale")\n${launching(n)}`;
  const { check, write } = await inPython({
    "kernels/scale.cu": UNGUARDED,
    "a.py": reading('(Path(__file__).parent / "kernels" / "scale.cu").read_text()', 1000),
  });
  expect(await check()).toMatchObject({ found: ["scale.cu:3 missing-bounds-check"], kernels: { analysed: 1 } });
  const lines = '"".join(l for l in open(os.path.join("kernels", "scale.cu")).readlines() if not l.startswith("#"))';
  write({ "a.py": reading(lines, 300) });
  expect((await check()).findings).toMatchObject([{ severity: "error", message: expect.stringContaining("v[300]") }]);
});

it("follows a source and a wrapper into the modules beside the script", async () => {
  const { check } = await inPython({
    "shared.py": `import cupy\nCODE = """${UNGUARDED}"""\ndef build(code, name): return cupy.RawKernel(code, name)\n`,
    "lesson/a.py": `import cupy as cp\nfrom shared import *\nkernel = build(CODE, "scale")  # a RawKernel\n${launching()}`,
  });
  const { found, findings, kernels } = await check();
  expect([found, kernels]).toEqual([["shared.py:4 missing-bounds-check"], { analysed: 1, skipped: 0 }]);
  expect(findings[0].related[0].place).toMatchObject({ file: expect.stringMatching(/a\.py$/), line: 5, column: 1 });
});

it("reads a notebook's cells in order, among magics", async () => {
  const { check } = await inPython({
    "n.ipynb": notebook(
      "md:`__global__ void prose() {}`",
      "!nvidia-smi\n%env A=1\nimport cupy as cp",
      `src = r'''\n${GUARDED}'''`,
      'kernel = cp.RawKernel(src, "scale")',
      `%%time\n${launching(1000, "n // 256").replace("kernel(", "%timeit -n 10 kernel(")}`,
      "%%writefile size.cuh\n#define SIZE 64",
      '%%writefile a.cu\n#include "size.cuh"\n__global__ void k() {\n  __shared__ int s[SIZE];',
      "%%writefile -a a.cu\n  s[threadIdx.x] = 0;\n}\nint main() { k<<<1, THREADS>>>(); return cudaDeviceSynchronize(); }",
      "!nvcc -DTHREADS=128 a.cu && ./a.out",
      `%%cuda\n${LEAKS}`,
      "%%bash\ncat > b.cu <<E\n__global__ void unseen() {}\nE",
    ),
  });
  const { found, kernels, findings } = await check();
  expect(found).toEqual(["n.ipynb:5:3 incomplete-grid", "n.ipynb:8:2 out-of-bounds", "n.ipynb:10:4 memory-leak"]);
  expect(kernels).toEqual({ analysed: 2, skipped: 1 });
  expect(findings[1]).toMatchObject({ code: "  s[threadIdx.x] = 0;", place: { column: 3 } });
});

it("takes comments of both languages, and names one that silences nothing", async () => {
  const short = `import cupy as cp\nkernel = cp.RawKernel('''${GUARDED}''', "scale")\n${launching(1000, "n // 256")}`;
  const { check } = await inPython({
    "inside.py": RAW.replace("    v[i]", "    // warpwise-disable-next-line missing-bounds-check\n$&") + launching(),
    "launch.py": short.replace("\nkernel(", "\n# warpwise-disable-next-line incomplete-grid -- a sample\nkernel("),
    "whole.py": `# warpwise-disable-file missing-bounds-check, bank-conflict\n${RAW}${launching()}`,
  });
  expect(await check()).toMatchObject({
    found: [],
    suppressed: [{}, { reason: "a sample" }, {}],
    unusedSuppressions: [{ rule: "bank-conflict", place: { line: 1 } }],
  });
});

it("passes by Python with no CUDA, and refuses a broken notebook that has some", async () => {
  const { check } = await inPython({ "a.py": "def (", "b.ipynb": "{", "c.ipynb": '{"cells": ["__global__' });
  expect(await check()).toMatchObject({
    checkedFiles: [],
    problems: [{ file: expect.stringMatching(/c\.ipynb$/), isRefusal: true }],
  });
});

it("finds the line of Python for a line of what the compiler got", async () => {
  const { at } = await inPython({ "a.py": `A = "// one"\nB = """\n${UNGUARDED}"""\nload_inline("ext", "", [A, B])` });
  const { sources, placeOfKernel } = await locateEmbedded(at("a.py"));
  expect(sources).toMatchObject([{ compiler: "load_inline", name: "ext" }]);
  // Three includes, the first string, and the empty line that opens the second.
  expect([1, 4, 8].map((line) => sources[0].placeOfLine(line)?.line)).toEqual([undefined, 1, 5]);
  expect(placeOfKernel("scale")).toMatchObject({ line: 3, column: 28 });
});

it.each([
  ["a string that doubles", 's = "x"\nfor i in range(60): s += s'],
  ["a list that doubles", "s = [1]\nfor i in range(60): s = s + s\nfor i in range(60): s = [*s, *s]"],
  ["a number that doubles", "def f(s):\n  for i in range(60): s = (s[0] + s[0],)\n  kernel(s, (1,), (v, 1))"],
  ["calls that fan out", Array.from({ length: 12 }, (_, i) => `def f${i}(): ${`f${i + 1}();`.repeat(9)}`).join("\n")],
  ["a loop with no end", "while True: pass"],
])("comes to an end on %s", async (_, code) => {
  const { kernels } = await (await inPython({ "a.py": `${RAW}${code}\n` })).check();
  expect(kernels).toEqual({ analysed: 1, skipped: 0 });
});

it("never fails on Python that is half typed", async () => {
  const parser = await loadPythonParser();
  const folder = new URL("programs/", import.meta.url);
  const texts = readdirSync(folder).map((name) => readFileSync(new URL(name, folder), "utf8"));
  const typed = fc.constantFrom("", "(", ")", '"', '"""', "[", ":", ",", ".", "*", "=", "\n", " if ", "{", "lambda ");
  fc.assert(
    fc.property(fc.constantFrom(...texts), fc.nat(), fc.nat(30), typed, (whole, seed, length, text) => {
      const at = seed % whole.length;
      const file = { path: "a.py", text: whole.slice(0, at) + text + whole.slice(at + length) };
      for (const source of readEmbedding(file, { parser, load: () => undefined }).sources)
        for (const { from } of source.file.origin!.fragments) expect(from.end <= file.text.length).toBe(true);
    }),
    fuzzing(100),
  );
});
