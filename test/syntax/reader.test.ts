import { beforeAll, describe, expect, it } from "vitest";
import { positionAt, textAt } from "../../server/src/source/file";
import { printSpan } from "../../server/src/syntax/print";
import { createReader, type Reader } from "../../server/src/syntax/reader";
import { descendants } from "../../server/src/syntax/walk";
import { optionsFor, readText, showDeclaration } from "./reading";
import { FIRST, HOST, LATER, MACROS } from "./samples";

let reader: Reader;
beforeAll(async () => {
  reader = await createReader();
});

const nodesOf = (unit, kind) => unit.declarations.flatMap(descendants).filter((node) => node.kind === kind);

describe("reuse", () => {
  it("keeps the objects of unchanged declarations, and finds them on their new lines", () => {
    const before = readText(reader, MACROS + FIRST + LATER);
    const after = readText(reader, `${MACROS}// moved\n${FIRST}${LATER.replace("*= 2", "*= 3")}`);
    expect(after.declarations.map((each, index) => each === before.declarations[index])).toEqual([true, false, true]);
    const lineIn = (unit) => positionAt(unit.file, unit.locate(before.declarations[0]!.nameSpan).start).line;
    expect([lineIn(before), lineIn(after)]).toEqual([4, 5]);
    expect(after.owns(before.declarations[1]!.span)).toBe(false);
  });

  it("shares a header's declarations between units", () => {
    const options = optionsFor({ "a.cuh": LATER });
    const [one, other] = ["one.cu", "other.cu"].map((path) => reader.read({ path, text: '#include "a.cuh"' }, options));
    expect(one!.declarations[0]).toBe(other!.declarations[0]);
    expect(other!.locate(one!.declarations[0]!.span).file.path).toBe("a.cuh");
  });

  it("tells apart the same text twice, and in two namespaces", () => {
    const unit = readText(reader, "void f();\nvoid f();\nnamespace n { void f(); }");
    expect(unit.declarations.map((each) => [unit.locate(each.nameSpan).start, each.scope])).toEqual([
      [5, []],
      [15, []],
      [39, ["n"]],
    ]);
  });

  it("reads a declaration again when a macro or a type that it uses changes", () => {
    const last = (prelude) => showDeclaration(readText(reader, `${prelude}\nint x = (T)-N;`).declarations.at(-1)!);
    expect(last("#define N 1")).toBe("x: int = (T - 1);");
    expect(last("#define N 2")).toBe("x: int = (T - 2);");
    expect(last("#define N 2\nusing T = int;")).toBe("x: int = cast<T>((-2));");
  });
});

describe("spans", () => {
  const macros = `#define N 4
    #define CHECK(call) report(call, #call)
    #define TWICE(x) both(x, x)
    #define AT(i) p[i]
    #define SAME(x) x\n`;

  it.each([
    ["f(N * 2);", "binary", "N * 2", true],
    ["f((a) * (b));", "binary", "(a) * (b)", true],
    ["CHECK(a + 1);", "binary", "a + 1", true],
    ["TWICE(a + 1);", "binary", "a + 1", false],
    ["AT(0) = 1;", "index", "AT(0)", true],
    ["AT(0) = 1;", "name", "AT(0)", false],
    ["f(SAME(a) + b);", "binary", "a) + b", false],
    ["static __shared__ float s[N];", "declare", "static __shared__ float s[N];", true],
    ['s = "a" ")";', "assign", 's = "a" ")"', true],
    ["k << <1, 2 >> > (a);", "launch", "k << <1, 2 >> > (a)", true],
    ['printf("(%d", N);', "call", 'printf("(%d", N)', true],
    ["f(a, // 1) first\n N);", "call", "f(a, // 1) first\n N)", true],
    ["if (a) {\n#ifdef X\n b();\n#endif\n }", "if", "if (a) {\n#ifdef X\n b();\n#endif\n }", false],
  ])("in %j, the first %s", (code, kind, written, isEditable) => {
    const unit = readText(reader, `${macros}void f() { ${code} }`);
    const { span } = nodesOf(unit, kind)[0];
    expect([textAt(unit.locate(span)), unit.isEditable(span)]).toEqual([written, isEditable]);
  });

  it.each([
    "f(a[i + 1], -b, *p * 2, &q->x, i++, !c)",
    "g(static_cast<float*>(p), (size_t)n * m, (void**)&d, sizeof(float) * n)",
    "h(i < n && j > m, a ? b : c, n >> 1, std::max<int>(a, b), a - -b)",
  ])("prints %s", (code) => {
    const unit = readText(reader, `void f() { ${code.replaceAll(", ", " ,\n")}; }`);
    expect(printSpan(unit, nodesOf(unit, "call")[0].span)).toBe(code);
  });

  it("walks into initialisers, lambdas and members in source order", () => {
    const unit = readText(
      reader,
      "struct S { void f() { auto l = [](int p = a) { return b + c; }; do d; while (e); } };",
    );
    expect(nodesOf(unit, "name").map((node) => node.name[0].text)).toEqual(["a", "b", "c", "d", "e"]);
  });
});

describe("files as people save them", () => {
  const clean = MACROS + FIRST + HOST + LATER;
  const shown = (text) => readText(reader, text).declarations.map(showDeclaration);

  it.each([
    ["CRLF", clean.replaceAll("\n", "\r\n")],
    ["lone CR", clean.replaceAll("\n", "\r")],
    ["no-break spaces", clean.replaceAll(" ", "\u00a0")],
    ["full-width punctuation", clean.replace(/[(),;<>]/g, (mark) => String.fromCharCode(mark.charCodeAt(0) + 0xfee0))],
    ["no indentation", clean.replace(/^ +/gm, "")],
    ["Ctrl-Z at the end", `${clean}\x1a`],
  ])("%s", (_, text) => {
    expect(shown(text)).toEqual(shown(clean));
    expect(shown(text).join()).not.toMatch(/damaged|unknown|opaque/);
  });

  it("takes Chinese names", () => {
    expect(shown("__global__ void 加法(int 数量) { 数量++; }")).toEqual(["global 加法(数量: int;): void {(数量++);}"]);
  });
});
