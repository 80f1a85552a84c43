import fc from "fast-check";
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parsePtx, PtxSyntaxError } from "../../../toolchain/emulator/ptx/parse";
import { link, translate } from "../../../toolchain/emulator/translate/translate";
import { sourceName } from "../../../toolchain/emulator/translate/variables";
import { fuzzing } from "../../fuzzing";

const SAMPLE = readFileSync(new URL("sample.ptx", import.meta.url), "utf8");
const bodyOf = (text) => parsePtx(`.func f() { ${text} }`).functions[0].body;
const sourceOf = (...texts) =>
  translate(
    link(texts, () => false),
    { symbol: "module" },
  ).source;

/** Each arbitrary gives a tree with the tokens that spell it. */
const name = fc.stringMatching(/^[%$_a-f][a-f0-9_]{1,5}$/);
const int64 = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
const signed = (value, radix = 10) => [
  ...(value < 0 ? ["-"] : []),
  `${{ 2: "0b", 8: "0", 10: "", 16: "0x" }[radix]}${(value < 0 ? -value : value).toString(radix)}`,
];
const commas = (items) => items.flatMap(({ tokens }, index) => (index ? [",", ...tokens] : tokens));
const trees = (items) => items.map(({ tree }) => tree);

const named = fc.tuple(name, fc.boolean()).map(([text, isNegated]) => ({
  tree: { kind: "name", name: text, offset: 0n, isNegated },
  tokens: isNegated ? ["!", text] : [text],
}));
const integer = fc
  .tuple(int64, fc.constantFrom(2, 8, 10, 16))
  .map(([value, radix]) => ({ tree: { kind: "integer", value }, tokens: signed(value, radix) }));
const float = fc.tuple(fc.constantFrom(32, 64), int64).map(([width, any]) => {
  const bits = BigInt.asUintN(width, any);
  return {
    tree: { kind: "float", width, bits },
    tokens: [`${width === 32 ? "0f" : "0d"}${bits.toString(16).padStart(width / 4, "0")}`],
  };
});
const vector = fc.array(fc.oneof(named, integer, float), { minLength: 1, maxLength: 4 }).map((items) => ({
  tree: { kind: "vector", items: trees(items) },
  tokens: ["{", ...commas(items), "}"],
}));
const pair = fc
  .tuple(named, named)
  .map((items) => ({
    tree: { kind: "pair", items: trees(items) },
    tokens: [...items[0].tokens, "|", ...items[1].tokens],
  }));
const address = fc.tuple(name, int64, fc.array(vector, { maxLength: 1 })).map(([base, offset, rest]) => ({
  tree: { kind: "address", base, offset, rest: trees(rest) },
  tokens: ["[", ...commas([{ tokens: [base, "+", ...signed(offset)] }, ...rest]), "]"],
}));
const instruction = fc
  .tuple(
    fc.option(named, { nil: undefined }),
    fc.stringMatching(/^[a-z]{2,5}$/),
    fc.array(fc.stringMatching(/^[a-zL0-9]{1,4}(::[a-z0-9]{1,4})?$/), { maxLength: 4 }),
    fc.array(fc.oneof(named, integer, float, vector, pair, address), { maxLength: 4 }),
  )
  .map(([guard, opcode, modifiers, operands]) => ({
    tree: {
      kind: "instruction",
      guard: guard && { name: guard.tree.name, isNegated: guard.tree.isNegated },
      opcode,
      modifiers,
      operands: trees(operands),
    },
    tokens: [...(guard ? ["@", ...guard.tokens] : []), [opcode, ...modifiers].join("."), ...commas(operands), ";"],
  }));
const label = name.map((text) => ({ tree: { kind: "label", name: text }, tokens: [text, ":"] }));
const { statement } = fc.letrec((tie) => ({
  statement: fc.oneof({ maxDepth: 3 }, instruction, label, tie("block")),
  block: fc.array(tie("statement"), { maxLength: 3 }).map((body) => ({
    tree: { kind: "block", body: trees(body) },
    tokens: ["{", ...body.flatMap(({ tokens }) => tokens), "}"],
  })),
}));

describe("the parser", () => {
  it("reads a module's declarations", () => {
    const { version, targets, files, variables, functions } = parsePtx(SAMPLE);
    expect([version, targets, files.get(1)]).toEqual(["8.0", ["sm_80", "debug"], '/home/李/a "b".cu']);
    expect(variables[1]).toMatchObject({
      name: "weights",
      space: "global",
      type: "f32",
      isManaged: true,
      extents: [2, 2],
    });
    expect(functions.map((each) => [each.name, each.linkage, Boolean(each.body)])).toEqual([
      ["vprintf", "extern", false],
      ["twice", "weak", true],
      ["sample", "visible", true],
    ]);
    expect(functions[2].directives.get("maxntid")).toEqual([32, 2, 1]);
    expect(functions[2].parameters.map(({ align }) => align)).toEqual([undefined, 8]);
  });

  it("gives back any tree from its tokens, however they are spaced", () => {
    const blanks = fc.array(fc.constantFrom(" ", "\r\n\t", " /* ; */ ", " // }\n"), { minLength: 1, maxLength: 5 });
    const property = fc.property(fc.array(statement, { maxLength: 4 }), blanks, (body, gaps) => {
      const text = body.flatMap(({ tokens }) => tokens).map((token, index) => token + gaps[index % gaps.length]);
      expect(bodyOf(text.join(""))).toEqual(trees(body));
    });
    fc.assert(property, fuzzing(300));
  });

  it("computes constant expressions with C's precedence", () => {
    const term = fc.tuple(fc.constantFrom("+", "-", "*", "&", "|", "^"), fc.integer({ min: 0, max: 99 }));
    const property = fc.property(fc.array(term, { maxLength: 6 }), (terms) => {
      const text = `7 ${terms.flat().join(" ")}`;
      const value = new Function(`return ${text.replace(/\d+/g, "$&n")}`)();
      expect(bodyOf(`mov.u64 a, ${text};`)[0].operands[1]).toEqual({ kind: "integer", value });
    });
    fc.assert(property, fuzzing(200));
  });

  it("names the line and the token that it cannot read", () => {
    expect(() => parsePtx(".entry k() {\n  add.s32 a, b c;\n}")).toThrow("PTX line 2: expected ;, found c");
    expect(() => bodyOf("{".repeat(100_000))).toThrow("levels of nesting");
  });
});

describe("the translator", () => {
  it("knows all of the sample, and names its variables as the source does", () => {
    expect(sourceOf(SAMPLE)).not.toContain("notEmulated");
    expect(["_ZZ6sampleE4tile_0", "_ZN2ns2v2E", "_ZZ1kILi12EEvPfE3a12", "plain"].map(sourceName)).toEqual([
      "tile",
      "v2",
      "a12",
      "plain",
    ]);
  });

  it.each(["frob.u32 a, a", "add.odd.u32 a, a, a", "mov.u32 a, %clusterid.x", "call elsewhere"])(
    "stops at %s",
    (text) => {
      const named = /%\S+|elsewhere/.exec(text)?.[0] ?? text.split(" ")[0];
      expect(sourceOf(`.entry k() { .reg .b32 a; ${text}; }`)).toContain(`Stop::notEmulated, 0, "${named}"`);
    },
  );

  it("links a call to a function of another text, unless that one keeps it private", () => {
    const caller = ".extern .func helper(); .entry k() { call helper; }";
    expect(sourceOf(caller, ".visible .func helper() { ret; }")).not.toContain("notEmulated");
    expect(sourceOf(caller, ".func helper() { ret; }")).toContain("notEmulated");
  });

  it("keeps a file's name as text", () => {
    expect(sourceOf('.file 1 "a\\"); evil(\\"" .entry k() { .loc 1 1 1\n ret; }')).not.toContain("evil(");
  });

  it("translates or refuses any damaged text, and throws nothing else", () => {
    const tokens = SAMPLE.match(/[\w$%]+|\s+|./g);
    const edit = fc.tuple(
      fc.nat(tokens.length - 1),
      fc.oneof(fc.constant(""), fc.constantFrom(...tokens), fc.string({ maxLength: 3 })),
    );
    const outcomes = { translated: 0, refused: 0 };
    const property = fc.property(fc.array(edit, { minLength: 1, maxLength: 2 }), (edits) => {
      const damaged = new Map(edits);
      try {
        sourceOf(tokens.map((token, index) => damaged.get(index) ?? token).join(""));
        outcomes.translated++;
      } catch (error) {
        expect(error).toBeInstanceOf(PtxSyntaxError);
        outcomes.refused++;
      }
    });
    fc.assert(property, fuzzing(1000));
    expect(Math.min(outcomes.translated, outcomes.refused)).toBeGreaterThan(100);
  });
});
