// Parsing only the statements round an edit gives the tree that parsing the whole function gives.
import fc from "fast-check";
import { expect, it } from "vitest";
import { lexUncached } from "../../server/src/source/lexer";
import { loadParser } from "../../server/src/syntax/parser";
import { createReparser } from "../../server/src/syntax/reparse";
import { spell } from "../../server/src/syntax/spelling/spell";
import { fuzzing } from "../fuzzing";

const BODY = `
  float *a, *b;
  struct Pair { int x; int y; };
  if (n > 4) { n--; use(n); } else if (n) n++;
  for (int i = 0; i < n; i++) {
    static const int step = 2;
    do { a[i] = b[i] * step; } while (0);
    if (i == 3) continue;
  }
  switch (n) {
    case 1: { go(1); go(2); break; }
    case 2: go(3);
    default: break;
  }
  auto twice = [&](int v) { v++; return 2 * v; };
  try { risky(); } catch (...) { n = 0; }
  again: fill<4><<<n, 256>>>(a, twice(n));
`;
const WORDS = `void run(int n) { ${BODY} { ${BODY} } ${BODY} }`.split(/(?<=[;{}:])\s/);
const PIECES = [
  ...["", ";", "int t = 1;", "f(); g();", "{ h(); }", "{", "}", "} {", "} void other() {", "x = (", "const"],
  ...[
    "if (n)",
    "else n--;",
    "else",
    "do",
    "while (n)",
    "case 7:",
    "default:",
    "next:",
    "catch (int) {}",
    "struct S {}",
  ],
];

function passageOf(words) {
  const { tokens } = lexUncached({ path: "a.cu", text: words.join("\n") });
  return { draft: spell(tokens, () => undefined).draft, first: 0, last: tokens.length - 1, after: "" };
}

it("gives the whole function's tree after any run of edits", async () => {
  const parser = await loadParser();
  const edit = fc.record({
    at: fc.noBias(fc.integer({ min: 1, max: WORDS.length - 1 })),
    removed: fc.constantFrom(0, 0, 1, 2),
    piece: fc.constantFrom(...PIECES),
  });
  const property = fc.property(fc.array(edit, { minLength: 5, maxLength: 5 }), (edits) => {
    const reparse = createReparser(parser);
    let words = WORDS;
    reparse(passageOf(words));
    for (const { at, removed, piece } of edits) {
      const edited = words.toSpliced(at, removed, piece);
      const whole = parser.parse(passageOf(edited));
      expect(reparse(passageOf(edited))).toEqual(whole);
      if (whole) words = edited;
    }
  });
  fc.assert(property, fuzzing(40));
});

it("shows the parser only a few statements", async () => {
  const parser = await loadParser();
  const lengths = [];
  const parse = (passage) => (lengths.push(passage.last - passage.first + 1), parser.parse(passage));
  const reparse = createReparser({ ...parser, parse });
  reparse(passageOf(WORDS));
  const edited = passageOf(WORDS.toSpliced(WORDS.lastIndexOf("go(2);"), 0, "n++;"));
  expect(reparse(edited)).toEqual(parser.parse(edited));
  expect(lengths).toEqual([edited.last - 2, "go ( 1 ) ; n ++ ; go ( 2 ) ; break ;".split(" ").length]);
});
