import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { lex } from "../../server/src/source/lexer";
import { createReader, type Reader } from "../../server/src/syntax/reader";
import { descendants } from "../../server/src/syntax/walk";
import { fuzzing } from "../fuzzing";
import { expressions, PARAMETERS } from "./generate";
import { readText, showBody, showDeclaration, showStatement } from "./reading";
import { FIRST, HOST, LATER, MACROS } from "./samples";

let reader: Reader;
beforeAll(async () => {
  reader = await createReader();
});

const shown = (text) => readText(reader, text).declarations.map(showDeclaration);

describe("half-typed code", () => {
  it.each([
    ["foo(a,", "unreadable(foo a);"],
    ["e = ;", "unreadable(e);"],
    ["x[i] = y", "unreadable(x i y);"],
    ["if (i <", "unreadable(i);"],
    ["k<<<g,", "unreadable(k g);"],
    ["if (i <) { d = 4; }", "if unknown(i) {(d = 4);}"],
    ["for (int i = 0; i <; i++) d = 4;", "loop (; unknown(i); ) (d = 4);"],
    ["run([&] { e = ; d = 4; });", "run(damaged host-device (): auto {unreadable(e); (d = 4);});"],
    ["else d = 4;", "unreadable(d);"],
    ["else if (c) d = 4;", "unreadable(); if c (d = 4);"],
    ["do { d = 4; }", "unreadable(); {(d = 4);}"],
  ])("loses only %j", (code, tree) => {
    expect(showBody(reader, `a = 1;\n${code}\nb = 2;`)).toBe(`(a = 1); ${tree} (b = 2);`);
  });

  it("keeps the body of a function that the file ends in", () => {
    expect(shown("int main() {")).toEqual(["damaged host main(): int {}"]);
    expect(shown("__global__ void k() {\n  i")).toEqual(["damaged global k(): void {unreadable(i);}"]);
  });

  it("keeps the other members of a class", () => {
    expect(shown("struct A { int a; int b c d; void f() { x = ; } void g() {} };")).toEqual([
      "opaque record A {A::a: int; damaged host A::f(): void {unreadable(x);} host A::g(): void {}}",
    ]);
  });

  it("marks a function that a missing opening brace ends early", () => {
    expect(shown("void f() {\n  if (a)\n    b();\n  }\n  c();\n}\n")[0]).toMatch(/^damaged/);
  });

  it("takes a kernel's prototype in a body for local, and one at the margin for the end of an unclosed body", () => {
    const prototype = "extern __global__ void other(float*, int);";
    const local = shown(`__global__ void k() {}\nint main() {\n  ${prototype}\n  k<<<1, 1>>>();\n}`);
    expect(local).toEqual(["global k(): void {}", expect.stringMatching(/^host main.*global other.*k <<</)]);
    expect(shown(`int main() {\n${prototype}`)).toEqual([
      "damaged host main(): int {}",
      expect.stringMatching(/^global other/),
    ]);
  });

  it("names a kernel whose head does not parse", () => {
    const unit = readText(reader, `__global__ void broken(float* x,\n${LATER}`);
    expect(unit.unreadableKernels.map((kernel) => kernel.name)).toEqual(["broken"]);
  });

  it.each([
    ["a kernel", FIRST],
    ["host code", HOST],
  ])("leaves later code alone while %s is typed a character at a time", (_, typed) => {
    const expected = shown(LATER);
    for (let length = 0; length <= typed.length; length++) {
      const text = `${MACROS}${typed.slice(0, length)}\n\n${LATER}`;
      // A finished template header does belong to whatever comes next.
      const [scale, main] = shown(text).slice(-2);
      expect([scale?.replace("<TILE: int>", ""), main], text).toEqual(expected);
    }
  });

  it("leaves a later host function alone too", () => {
    const main = LATER.slice(LATER.indexOf("int main"));
    for (const typed of [FIRST, HOST]) {
      for (let length = 0; length <= typed.length; length++) {
        const text = `${MACROS}${typed.slice(0, length)}\n\n${main}`;
        expect(shown(text).at(-1), text).toMatch(/^host (<.*>)?main\(\): int \{scale <<</);
      }
    }
  });
});

describe("random code", () => {
  it("gives expressions the tree that C++ gives them", () => {
    const property = fc.property(expressions, ({ code, tree }) => {
      const text = `void f(${PARAMETERS}) { r = ${code}; ${code}; if (${code}) *p = 1; T x(${code}, 1); }`;
      const [declaration] = readText(reader, text).declarations;
      expect(declaration?.kind === "function" && declaration.body?.statements.map(showStatement)).toEqual([
        `(r = ${tree});`,
        `${tree};`,
        `if ${tree} ((*p) = 1);`,
        `x: T(${tree}, 1);`,
      ]);
    });
    fc.assert(property, fuzzing(500));
  });

  it("never throws, and every span can be placed", () => {
    const { tokens } = lex({ path: "", text: FIRST + HOST + LATER });
    const extra =
      `{ } ( ) [ ] ; < > <<< >>> :: : ~ ... "s" operator template typename asm new enum union namespace using typedef
      case switch do else try catch goto throw decltype sizeof friend __attribute__ MACRO`.split(/\s+/);
    const edit = fc.tuple(fc.nat(tokens.length), fc.nat(3), fc.array(fc.constantFrom(...extra), { maxLength: 3 }));
    const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 12 }), (edits) => {
      const words = tokens.map((token) => (token.indent < 0 ? "" : `\n${" ".repeat(token.indent)}`) + token.text);
      for (const [at, removed, added] of edits) words.splice(at, removed, ...added);
      const unit = readText(reader, MACROS + words.join(" "));
      for (const node of unit.declarations.flatMap(descendants)) {
        const { start, end } = unit.locate(node.span);
        expect(unit.owns(node.span) && start < end, node.kind).toBe(true);
      }
    });
    fc.assert(property, fuzzing(400));
  });
});
