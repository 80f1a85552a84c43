import { execaSync } from "execa";
import fc from "fast-check";
import path from "node:path";
import { describe, expect, it } from "vitest";
import { textAt } from "../../server/src/source/file";
import { lex } from "../../server/src/source/lexer";
import { preprocess } from "../../server/src/source/preprocessor";
import { placedTokens, problemsOf, straysOf, unreadBranchesOf } from "../../server/src/source/stretch";
import { fuzzing } from "../fuzzing";
import { optionsFor } from "../syntax/reading";

function run(text, ...options) {
  const result = preprocess({ path: "main.cu", text }, optionsFor(...options));
  return { ...result, tokens: placedTokens(result), problems: problemsOf(result), strayCharacters: straysOf(result) };
}
const join = (tokens) => tokens.map((token) => token.text).join(" ");
const expand = (text, ...options) => join(run(text, ...options).tokens);

describe("macros", () => {
  it.each([
    ["#define N 4\n#define M (N*N)\nM", "( 4 * 4 )"],
    ["#define F (x)\nF", "( x )"],
    ["#define F(x) x+1\nF + F\n(2)", "F + 2 + 1"],
    ["#define A B A\n#define B A\nA", "A A"],
    ["#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"],
    ["#define F(a,b) b a\nF((1,2),F(3,4))", "4 3 ( 1 , 2 )"],
    ['#define S(x) #x\nS(a  +"b")', String.raw`"a +\"b\""`],
    ["#define N 4\n#define P(a,b) a##b\n#define Q(a,b) P(a,b)\nP(v,N) Q(v,N) P(,x) P(y,)", "vN v4 x y"],
    ["#define L(f,...) p(f,##__VA_ARGS__)\nL(a) L(a,b,c)", "p ( a ) p ( a , b , c )"],
    ["#define L(f,...) p(f __VA_OPT__(,(0),) __VA_ARGS__)\nL(a) L(a,b)", "p ( a ) p ( a , ( 0 ) , b )"],
    ["#define L(rest...) p(rest)\nL(a,b)", "p ( a , b )"],
    ["#define A 1 \\\r\n + 2\r#undef B\rA\r#undef A\rA", "1 + 2 A"],
    ["#define F(x) x\nF(a\n#if 0\nb\n#endif\nc)", "a c"],
    ['#pragma unroll\n_Pragma("unroll") a\n\n__LINE__ __CUDA_ARCH__', "a __LINE__ 900"],
    ["#define P(a,b) a##b\n#define Q(a,b) P(a,b)\n#if __LINE__ == 3\nQ(v,__LINE__)\n#endif", "v4"],
    ["#define U #pragma unroll\n#define P #pragma\na U\nb\nP unroll 4\nc", "a b c"],
    ["#define CHECK(x) use(x)\n{ CHECK(f(a); } CHECK(b)", "{ CHECK ( f ( a ) ; } use ( b )"],
  ])("%j", (text, expected) => {
    expect(expand(text)).toBe(expected);
  });

  it("takes definitions from flags", () => {
    expect(expand("N SQUARE(2) __CUDA_ARCH__", {}, { N: "1 << 4", "SQUARE(x)": "x*x", __CUDA_ARCH__: "750" })).toBe(
      "1 << 4 2 * 2 750",
    );
  });

  it("places an argument where it is written and a body at the use", () => {
    const { tokens } = run("#define INNER(x) x;\n#define OUTER(x) f INNER(x)\nOUTER(a)");
    expect(tokens.map(textAt)).toEqual(["OUTER(a)", "a", "OUTER(a)"]);
  });
});

describe("conditions", () => {
  it.each([
    ["defined(A) && defined A && !defined(B)", true],
    ["A * 2 + 1 == 7 && (1 << A) > 7", true],
    ["UNKNOWN || UNKNOWN(1, 2) || 1 / 0", false],
    ["A > 3 ? 0 : 'a' == 97", true],
    ["__CUDA_ARCH__ >= 800 and CUDART_VERSION >= 11000 && __cplusplus >= 201103L", true],
    ['__has_include("a.h") && !__has_include(<b.h>)', true],
    ["0xFFFFFFFFFFFFFFFFull > 0xFFFFFFFFFFFFFFFEull", true],
    ["__has_include(<cuda_runtime.h>) && __has_include(<vector>) && __has_include(<cstdio>)", true],
    ["__has_include(<cudnn.h>) || __has_include(<nccl.h>)", false],
    ["INT_MAX == 2147483647 && SIZE_MAX > 0xffffffff && INT64_MIN < 0 && UINTPTR_MAX == UINT64_MAX", true],
    ["defined(__has_cpp_attribute) && __has_cpp_attribute(nodiscard) >= 201603 && !__has_cpp_attribute(other)", true],
    ["", false],
  ])("#if %s", (condition, holds) => {
    expect(expand(`#define A 3\n#if ${condition}\nyes\n#else\nno\n#endif`, { "a.h": "" })).toBe(holds ? "yes" : "no");
  });

  it("takes one branch of each group", () => {
    expect(expand("#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 1\nc\n#elif 1\nd\n#else\ne\n#endif\n#endif\nf")).toBe(
      "c f",
    );
  });

  it("lists the code that another build may compile", () => {
    const text =
      "#define OFF 0\n#if OFF\na\n#endif\n#if 0\nb\n#endif\n#ifdef DEBUG\nc\n#endif\n#ifndef _WIN32\n#else\nd\n#endif";
    expect(unreadBranchesOf(run(text)).map(textAt)).toEqual(["c", "d"]);
    const given =
      "#define TWICE (2 * N)\n#if TWICE > 4\n#else\na\n#if 0\n#endif\n#endif\n#ifdef __CUDACC__\n#else\nb\n#endif";
    expect(unreadBranchesOf(run(given, {}, { N: "3" })).map(textAt)).toEqual(["a\n#if 0\n#endif", "b"]);
  });

  it.each([
    ["SAY(你好，世界)", []],
    ["LATER(你好，世界（一）)", []],
    ["SAY（你好)；", ["(", ";"]],
    ["CHECK(f(a，b))", [","]],
    ["BOTH(好！, f（）)", ["(", ")"]],
    ["BOTH(a，b)", [","]],
  ])("takes a stray character for text where a macro only quotes it: %s", (use, strays) => {
    const macros =
      "#define SAY(x) puts(#x)\n#define LATER(...) SAY(__VA_ARGS__)\n#define CHECK(x) g(x, #x)\n#define BOTH(a, b) g(#a, b)\n";
    expect(run(macros + use).strayCharacters.map((stray) => stray.replacement)).toEqual(strays);
  });

  it("reports stray characters only in code that is compiled", () => {
    const text =
      "#pragma region 加法（一）\na；\n#if 0\n说明：略\n#else\nb，\n#endif\n#define N （4）\n#warning 注意！";
    expect(run(text).strayCharacters.map((stray) => stray.replacement)).toEqual([";", ",", "(", ")"]);
  });
});

describe("includes", () => {
  it("looks beside the includer, then on the include paths, and there alone for angle brackets", () => {
    const headers = {
      "sub/a.h": '#include "b.h"\n#include "c.h"',
      "sub/b.h": "near",
      "inc/b.h": "far",
      "inc/c.h": "c",
      "d.h": "d",
    };
    const text =
      '#include "sub\\a.h"\n#include <b.h>\n#include <d.h>\n#include "missing.h"\n#define H "d.h"\n#include H';
    const result = run(text, headers, {}, ["inc"]);
    expect(join(result.tokens)).toBe("near c far d");
    expect(result.headers.map((header) => header.path)).toEqual(
      ["sub/a.h", "sub/b.h", "inc/c.h", "inc/b.h", "d.h"].map((name) => path.normalize(name)),
    );
  });

  it("reads a guarded header once and an unguarded one each time", () => {
    const headers = {
      "a.h": '#pragma once\n#include "b.h"\na',
      "b.h": '#ifndef B\n#define B\n#include "a.h"\n#include "b.h"\nb\n#endif',
      "c.h": "c",
    };
    const result = run('#include "a.h"\n#include "b.h"\n#include "c.h"\n'.repeat(2), headers);
    expect([join(result.tokens), result.problems]).toEqual(["b a c c", []]);
  });

  it("reports a cycle and goes on", () => {
    const result = run('#include "a.h"\nend', { "a.h": '#include "b.h"\na', "b.h": '#include "a.h"\nb' });
    expect(join(result.tokens)).toBe("b a end");
    expect(result.problems).toMatchObject([{ message: expect.stringMatching(/'a\.h'.*cycle/), isRefusal: false }]);
  });

  it("does not repeat the main file when a header includes it", () => {
    expect(expand('#define N 1\n#include "a.h"\nmain', { "a.h": '#define M 2\n#include "main.cu"' })).toBe("main");
  });
});

const hasGcc = execaSync("gcc", ["--version"], { reject: false }).exitCode === 0;

describe("random programs", () => {
  const word = fc.constantFrom("x", "y", "1", "+", "A", "B", "F", "G", "V");
  const phrase = fc.letrec<{ phrase: string }>((tie) => ({
    phrase: fc
      .array(
        fc.oneof(
          { maxDepth: 2 },
          word,
          tie("phrase").map((inner) => `F (${inner})`),
          tie("phrase")
            .map((inner) => `(${inner})`)
            .map((group) => `+ ${group}`),
          fc
            .tuple(fc.constantFrom("G", "V"), tie("phrase"), tie("phrase"))
            .map(([name, a, b]) => `${name}(${a}, ${b})`),
        ),
        { maxLength: 2 },
      )
      .map((words) => words.join(" ")),
  })).phrase;
  const program = fc
    .tuple(phrase, phrase, phrase, phrase, phrase, phrase, fc.constantFrom("", "x ## y", "__VA_OPT__(x) __VA_ARGS__"))
    .map(([a, b, f, g, v, use, extra]) => {
      const definitions = [`A ${a}`, `B ${b}`, `F(x) ${f}`, `G(x, y) ${g}`, `V(x, ...) ${v} ${extra}`];
      return `${definitions.map((each) => `#undef ${each[0]}\n#define ${each}\n`).join("")}${use} ;\n`;
    });

  it.skipIf(!hasGcc)("expand as they do in gcc (needs gcc)", () => {
    const programs = fc.sample(program, fuzzing(500));
    const input = programs.join("");
    const { stdout, stderr } = execaSync("gcc", ["-E", "-P", "-xc", "-"], { input, reject: false });
    const expected = join(lex({ path: "", text: stdout }).tokens).split(";");
    // Each program is eleven lines. Some are ill-formed, such as by pasting `+` to a name.
    const refused = new Set(
      [...stderr.matchAll(/^<stdin>:(\d+):\d+: (?:error|note)/gm)].map((match) => Math.floor((+match[1]! - 1) / 11)),
    );
    expect(refused.size).toBeLessThan(programs.length / 2);
    programs.forEach((text, index) => {
      if (!refused.has(index)) expect(expand(text).slice(0, -1).trim(), text).toBe(expected[index]!.trim());
    });
  });

  it("never throw, and keep every token inside its file", () => {
    const pieces =
      "\n#define |\n#if |\n#else|\n#endif|\n#undef |\n#include |\n#pragma pack|\n|A|F(x)|F(|x|#|##|(|)|,|...|__VA_OPT__|defined|\"|'|\\|/*|}|“|；| ";
    const property = fc.property(
      fc.array(fc.constantFrom(...pieces.split("|"), '"a.h"'), { maxLength: 60, size: "max" }),
      (parts) => {
        const text = parts.join("");
        for (const { file, start, end } of run(text, { "a.h": text }).tokens) {
          expect(start < end && end <= file.text.length).toBe(true);
        }
      },
    );
    fc.assert(property, fuzzing(2000));
  });
});
