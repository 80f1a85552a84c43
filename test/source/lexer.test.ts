import { describe, expect, it } from "vitest";
import { textAt } from "../../server/src/source/file";
import { lex } from "../../server/src/source/lexer";
import { readCharacter, readNumber } from "../../server/src/source/literal";
import { scanFile } from "../../server/src/source/scan";
import { runToEnd } from "../../server/src/workspace/slices";

const lexText = (text) => lex({ path: "a.cu", text });
const texts = (text) => lexText(text).tokens.map((token) => token.text);
const strays = (text) => lexText(text).strays.map((stray) => textAt(stray.location) + stray.replacement);

describe("lex", () => {
  it.each([
    ["k<<<a>>1,b>>>(p->x++)", ["k", "<<<", "a", ">>", "1", ",", "b", ">>>", "(", "p", "->", "x", "++", ")"]],
    ["1'000 1.e-3f .5 0x1p+2 a.b", ["1'000", "1.e-3f", ".5", "0x1p+2", "a", ".", "b"]],
    [String.raw`"a\"//" '\'' u8"x" L'y'`, [String.raw`"a\"//"`, String.raw`'\''`, 'u8"x"', "L'y'"]],
    ['R"x(a\n)" b)x" c', ['R"x(a\n)" b)x"', "c"]],
    ["a /* b */ c // d \\\r\n e\rf", ["a", "c", "f"]],
    ["thr\\\neadIdx", ["threadIdx"]],
    ["int 线程号=1", ["int", "线程号", "=", "1"]],
    ['f("open\ng(); /* open', ["f", "(", '"open', "g", "(", ")", ";"]],
  ])("%j", (text, expected) => {
    expect(texts(text)).toEqual(expected);
  });

  it("marks the first token of each line, whatever ends the lines", () => {
    expect(lexText("a b\r  c\r\n d \\\n e\nf").tokens.map((token) => token.indent)).toEqual([0, -1, 2, 1, -1, 0]);
  });

  it("reads look-alikes as ASCII and records each", () => {
    const text = "k＜＜＜１，n＞＞＞（“你好，世界”）；\u00a0a\u200bb！＝c";
    expect(texts(text).join(" ")).toBe('k <<< 1 , n >>> ( "你好，世界" ) ; ab != c');
    expect(strays(text).join("|")).toBe('＜<|＜<|＜<|１1|，,|＞>|＞>|＞>|（(|“"|”"|）)|；;|\u00a0 |\u200b|！!|＝=');
  });

  it("leaves look-alikes in comments and literals alone", () => {
    expect(strays('// （，）\n/* “＊／” */ f("他说：“好”；", R"(，)", \'；\');')).toEqual([]);
  });

  it("ends a string at a curly quote only where nothing else ends it", () => {
    expect(texts('f("好”);')).toEqual(["f", "(", '"好"', ")", ";"]);
  });
});

describe("literals", () => {
  it.each([
    ["017", 15n, "int"],
    ["0b11u", 3n, "unsigned int"],
    ["0xffffffff", 4294967295n, "unsigned int"],
    ["4294967295", 4294967295n, "long"],
    ["1'024LL", 1024n, "long long"],
    ["1llu", 1n, "unsigned long long"],
    ["2UL", 2n, "unsigned long"],
    ["1e3", 1000, "double"],
    [".5F", 0.5, "float"],
    ["0x1.8p1f", 3, "float"],
  ])("%s", (text, value, type) => {
    expect(readNumber(text)).toEqual({ value, type });
  });

  it("has no value for what it does not know", () => {
    expect([readNumber("10ms"), readNumber("09"), readCharacter("'ab'")]).toEqual([undefined, undefined, undefined]);
  });

  it("reads escapes", () => {
    expect(["'a'", "'\\n'", "'\\0'", "'\\x41'", "'\\\\'"].map((text) => readCharacter(text)?.value)).toEqual([
      97n,
      10n,
      0n,
      65n,
      92n,
    ]);
  });
});

describe("scanFile", () => {
  it("finds includes, kernels and launches without parsing", () => {
    const text = `#include "a/b.cuh"
      #  include <cuda/std/array>
      // __global__ void commented() {}
      __global__ void declared(int);
      template <int N> static __global__ void __launch_bounds__(256, 2) first(float* x) {}
      template <> __global__ void ns::second<A<B>>(float* x) {}
      __global__ BOUNDS(128) void third() {}
      void run() {
        ns::first<(N > 1)><<<1, 2>>>(x);
        spaced << <1, 2 >> > ();
        cudaLaunchKernel((void*)&ns::byPointer<float, 4>, grid, block, args);
        cudaLaunchKernelEx(&config, extended, x);
      }
      __global__ void halfTyped(int`;
    expect(runToEnd(scanFile({ path: "a.cu", text }))).toEqual({
      headersAskedFor: [],
      hasComputedHeader: false,
      includes: [
        { name: "a/b.cuh", isAngled: false },
        { name: "cuda/std/array", isAngled: true },
      ],
      kernelsDefined: ["first", "second", "third", "halfTyped"],
      namesLaunched: ["first", "spaced", "byPointer", "extended"],
    });
  });

  it("misses nothing in a file that is read in several batches", () => {
    const names = Array.from({ length: 2000 }, (_, index) => `k${index}`);
    const text = names.map((name) => `__global__\nvoid ${name}()\n{\n  ${name}\n  <<<1, 1>>>();\n}\n`).join("");
    expect([...scanFile({ path: "a.cu", text })].length).toBeGreaterThan(1);
    expect(runToEnd(scanFile({ path: "a.cu", text }))).toMatchObject({ kernelsDefined: names, namesLaunched: names });
  });
});
