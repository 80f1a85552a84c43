import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { preprocess } from "../../server/src/source/preprocessor";
import { revise } from "../../server/src/source/revision";
import { enclose, placedTokens, problemsOf, straysOf, unreadBranchesOf } from "../../server/src/source/stretch";
import { chunksSpared, cutIntoChunks } from "../../server/src/syntax/chunker";
import { fuzzing } from "../fuzzing";

const HEADER = { path: "/p/h.h", text: "#pragma once\n#define TWICE(x) x x\nint fromHeader;\n" };
const OPTIONS = { includePaths: [], defines: {}, load: (path) => (path.endsWith("h.h") ? HEADER : undefined) };

const body = (name, extra = "") =>
  `void ${name}(int* a) {\n#pragma unroll\n${`  CHECK(f(a, "x;", N)); /* a long comment, to fill a stretch with few tokens */\n  TWICE({ a[0]++;\n });\n`.repeat(8)}${extra}}\n`;
const program = (extra) =>
  [
    '#include "h.h"\n#define N 4\n#define CHECK(c) do { c; } while (0)\n',
    body("first"),
    "#undef N\n#define N 8\n#ifdef OTHER\nint skipped;\n#endif\n#pragma pack(1)\n",
    body("second"),
    body("third", extra),
    "#pragma pack()\n#if OTHER\nint also;\n#endif\n",
    ...["fourth", "fifth", "sixth", "seventh", "eighth", "ninth"].map((name) => body(name)),
  ].join("");
const PIECES = [
  "",
  "x",
  "N",
  ";",
  "}",
  "{",
  "(",
  ")",
  "\n",
  ";\n",
  "}\n",
  '"',
  "'",
  "/*",
  "*/",
  "//",
  "\\",
  "#",
  "；",
].concat([
  'R"(',
  "CHECK(",
  "CHECK",
  "__LINE__",
  "#pragma",
  "\n#define f g\n",
  "\n#if 0\n",
  "\n#pragma x ",
  "\r",
  "\n#else\n",
  "\n#endif\n",
  "\n#ifdef X\n",
  "\n#error no\n",
]);

function shown(reading) {
  const place = ({ file, start, end }) => `${file === reading.file ? "own" : file.path} ${start} ${end}`;
  return {
    tokens: placedTokens(reading)
      .map((token) => `${token.kind} ${token.text} ${token.indent} ${token.hasSpaceBefore} ${place(token)}`)
      .join("\n"),
    spans: placedTokens(reading)
      .slice(40)
      .map((_, index) => place(enclose(reading, index, index + 40)))
      .join(),
    skipped: unreadBranchesOf(reading).map(place),
    strays: straysOf(reading).map(({ location }) => place(location)),
    problems: problemsOf(reading).map(({ location }) => place(location)),
    headers: reading.headers,
    packing: reading.stretches
      .map(({ segment, isPacked }) => (isPacked ? "p" : "-").repeat(segment.tokens.length))
      .join(""),
  };
}

const fileOf = (text) => ({ path: "/p/a.cu", text });

describe("reading only what an edit touched", () => {
  test("gives what reading the whole file gives, after any run of edits", () => {
    const edit = fc.tuple(
      fc.noBias(fc.nat(9999)),
      fc.constantFrom(0, 0, 1, 3, 700),
      fc.constantFrom(...PIECES),
      fc.boolean(),
    );
    const texts = [
      program(""),
      program("#define JOIN(a, b) a##b\n#define LATE(a) JOIN(v, a)\n  g(__LINE__, LATE(__LINE__));\n"),
      program(`#if OTHER\n${body("a")}#elif N\n${body("b")}x；\n#else\n${body("c")}#endif\n`),
      program("").replaceAll("\n", "\r\n"),
    ];
    let revised = 0;
    const property = fc.property(fc.constantFrom(...texts), fc.array(edit, { maxLength: 8 }), (text, edits) => {
      let reading = preprocess(fileOf(text), OPTIONS);
      for (const [where, removed, piece, isAtBoundary] of edits) {
        const { stretches } = reading;
        const boundary = stretches[where % stretches.length].start + (where % 5) - 2;
        const at = Math.max(0, isAtBoundary ? boundary : where % (text.length + 1));
        const file = fileOf((text = text.slice(0, at) + piece + text.slice(at + removed)));
        const whole = preprocess(file, OPTIONS);
        const tokens = placedTokens(reading);
        const chunks = cutIntoChunks(tokens);
        reading = revise(reading, file, OPTIONS) ?? whole;
        if (reading === whole) continue;
        revised++;
        expect(shown(reading)).toEqual(shown(whole));
        const { start, end, tokens: fresh } = reading.replaced;
        tokens.splice(start, end - start, ...fresh);
        expect(cutIntoChunks(tokens, chunksSpared(chunks, reading.replaced))).toEqual(
          cutIntoChunks(placedTokens(whole)),
        );
      }
    });
    fc.assert(property, fuzzing(100));
    expect(revised).toBeGreaterThan(50);
  });

  test("is given up once a header or a flag has changed", () => {
    const reading = preprocess(fileOf(program("")), OPTIONS);
    const edited = fileOf(`${program("")}int last;\n`);
    expect(revise(reading, edited, OPTIONS)).toBeDefined();
    expect(revise(reading, edited, { ...OPTIONS, load: () => ({ ...HEADER }) })).toBeUndefined();
    expect(revise(reading, edited, { ...OPTIONS, defines: { OTHER: "1" } })).toBeUndefined();
  });
});
