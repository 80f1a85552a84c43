import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { LIMITS, limitMessage } from "../../server/src/source/limits";
import { createReader, type Reader } from "../../server/src/syntax/reader";
import { readText } from "./reading";

let reader: Reader;
beforeAll(async () => {
  reader = await createReader();
});

const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("");
const nested = (open, close, depth) => `${open.repeat(depth)}1${close.repeat(depth)}`;
const kernel = (body) => `__global__ void k() { ${body}; }\n`;
const doubling = numbered(40, (index) => `#define A${index + 1} A${index} A${index}\n`);
const refusals = (unit) => unit.problems.filter((problem) => problem.isRefusal).map((problem) => problem.message);

describe("input past a limit is refused by name", () => {
  it.each([
    ["fileBytes", () => " ".repeat(LIMITS.fileBytes + 1)],
    ["tokens", () => ";".repeat(LIMITS.tokens + 1)],
    ["declarations", () => "int a;".repeat(LIMITS.declarations + 1)],
    ["garbledTokens", () => "not code at all;\n".repeat(1100)],
    ["nesting", () => `#if ${nested("(", ")", 300)}\n#endif`],
    ["macroDepth", () => `#define F(x) x\n${nested("F(", ")", 300)}`],
    ["expandedTokens", () => `#define A0\n${doubling}A40`],
    ["expandedTokens", () => `#define A0 "${"x".repeat(1e6)}"\n${doubling}A12`],
    ["expandedTokens", () => `#define P(x) x##x\n#define Q(x) P(x)\n${nested("Q(", ")", 60).replace("1", "a")}`],
  ] as const)("%s", (limit, text) => {
    expect(refusals(readText(reader, text()))).toEqual([limitMessage(limit)]);
  });

  it("includeDepth", () => {
    const headers = Object.fromEntries(
      Array.from({ length: 100 }, (_, index) => [`${index}.h`, `#include "${index + 1}.h"`]),
    );
    expect(refusals(readText(reader, '#include "0.h"', headers))).toEqual([limitMessage("includeDepth")]);
  });

  it.each([
    ["nesting", () => nested("(", ")", 10_000)],
    ["syntaxDepth", () => nested("1 + ", "", 10_000)],
    ["declarationTokens", () => "a;".repeat(LIMITS.declarationTokens / 2)],
  ] as const)("%s, and the next kernel is still read", (limit, body) => {
    const unit = readText(reader, `${kernel(body())}__global__ void next() {}`);
    expect(refusals(unit)).toEqual([limitMessage(limit)]);
    expect([unit.unreadableKernels[0]?.name, unit.declarations[0]?.name]).toEqual(["k", "next"]);
  });
});

it.each([
  ["brackets", () => kernel(nested("(", ")", 250))],
  ["a chain of operators", () => kernel(nested("1 + ", "", 750))],
  ["a chain of else if", () => kernel(nested("if (a) b; else ", "", 350))],
  ["a table of numbers", () => `int table[] = {${"1,".repeat(LIMITS.declarationTokens)}};`],
])("reads %s within the limits", (_, text) => {
  const unit = readText(reader, text());
  expect([unit.problems, unit.declarations.length]).toEqual([[], 1]);
});

it("states every limit in the manual", () => {
  const page = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8");
  const { fileBytes, notebookBytes, ...counts } = LIMITS;
  for (const bytes of [fileBytes, notebookBytes]) expect(page).toContain(`| ${bytes / 2 ** 20} MiB`);
  for (const count of Object.values(counts)) expect(page).toContain(`| ${count.toLocaleString("en")} `);
});
