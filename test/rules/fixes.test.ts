// Each file of fixes/ holds cases for one rule. A case starts with `=== safe|unsafe|none: title`, and is written as a
// diff: a line that starts with `-` is there only before the fix, and one that starts with `+` only after it.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import type { Finding } from "../../server/src/rules/finding";
import { compile, hasNvcc, NO_NVCC } from "../content/nvcc";
import { compileAll, FRONT_ENDS_ONLY } from "./compiler";
import { applyFix, findingsIn, offersIn, programsIn, withoutMarkers } from "./harness";

const folder = path.join(import.meta.dirname, "fixes");

function sideOf(diff: string, kept: string, dropped: string) {
  const lines = diff.split("\n").filter((line) => !line.startsWith(dropped));
  return lines.map((line) => (line.startsWith(kept) ? line.slice(1) : line)).join("\n");
}

const cases = readdirSync(folder).flatMap((file) =>
  readFileSync(path.join(folder, file), "utf8")
    .split(/^=== /m)
    .slice(1)
    .map((text) => {
      const [, kind, title, diff] = /^(\w+): (.*)\n([^]*)$/.exec(text)!;
      const rule = path.parse(file).name;
      return { rule, kind, title, before: sideOf(diff, "-", "+"), after: sideOf(diff, "+", "-") };
    }),
);

const STYLES = {
  "as written": (text: string) => text,
  "CRLF and tabs": (text: string) =>
    text.replace(/^( {2})+/gm, (indent) => "\t".repeat(indent.length / 2)).replaceAll("\n", "\r\n"),
};

function countOf(findings: Finding[], rule: string) {
  return findings.filter((finding) => finding.rule === rule).length;
}

/** The rules that report more after the fix than before. */
function added(before: Finding[], after: Finding[]) {
  return [...new Set(after.map(({ rule }) => rule))].filter((rule) => countOf(after, rule) > countOf(before, rule));
}

describe.each(Object.entries(STYLES))("%s", (_style, restyle) => {
  it.each(cases.map((each) => [each.rule, each.title, each] as const))("%s: %s", (rule, _title, each) => {
    const text = restyle(each.before);
    const before = offersIn(text);
    const finding = before.find((candidate) => candidate.rule === rule);
    expect(finding, "the finding").toBeDefined();
    const [fix] = finding!.fixes;
    expect(fix ? (fix.isSafe ? "safe" : "unsafe") : "none").toBe(each.kind);
    if (!fix) return;
    const fixed = applyFix(text, fix);
    expect(fixed).toBe(restyle(each.after));
    const after = findingsIn(fixed);
    expect(countOf(after, rule)).toBeLessThan(countOf(before, rule));
    expect(added(before, after)).toEqual([]);
  });
});

const programs = ["cases", "programs", "answers"]
  .flatMap((name) => programsIn(path.join(import.meta.dirname, name)))
  .map(([name, text]) => [name, withoutMarkers(text)] as const);

/** Every fix that is offered in the labelled programs, each applied by itself. */
const offered = programs.flatMap(([name, text]) => {
  return offersIn(text).flatMap(({ rule, fixes }) =>
    fixes.map((fix) => ({ name: `${name}: ${fix.title}`, rule, fixed: applyFix(text, fix) })),
  );
});

it("has cases for every rule that offers a fix", () => {
  expect(offered.length).toBeGreaterThan(100);
  expect(cases.map(({ rule }) => rule)).toEqual(expect.arrayContaining([...new Set(offered.map(({ rule }) => rule))]));
});

describe("a macro that frees on Linux alone", () => {
  const program = `#ifdef __linux__
#define RELEASE(p) cudaFree(p)
#else
#define RELEASE(p)
#endif
int main() {
  float* p;
  cudaMalloc(&p, 1024);
  RELEASE(p);
}`;
  it("leaks nothing there", () => expect(offersIn(program, { platform: "linux" })).toEqual([]));

  it("has no safe fix on Windows", () =>
    expect(offersIn(program, { platform: "windows" })).toMatchObject([
      { rule: "memory-leak", fixes: [{ isSafe: false }] },
    ]));
});

it("leaves text in a macro's argument as text", () => {
  const say = "void f() { SAY(你好，世界); }";
  expect(offersIn(`#define SAY(x) puts(#x)\n${say}`)).toEqual([]);
  expect(offersIn(say)).toMatchObject([{ rule: "fullwidth-character", fixes: [{ isSafe: false }] }]);
});

it.each([
  ["float all = total(in[i]);", undefined],
  ["float x = in[i];\nfloat all = Reduce(room).Reduce(x, cub::Max());", undefined],
  ["float x = in[i] - 1;\nfloat all = Reduce(room).Sum(x);", "i < n ? in[i] - 1 : 0"],
])("keeps every thread in a call whose body is out of sight: %s", (code, wanted) => {
  const program = `__global__ void k(const float* in, float* out, int n) {
int i = blockIdx.x * blockDim.x + threadIdx.x;
typedef cub::BlockReduce<float, 256> Reduce;
__shared__ Reduce::TempStorage room;
${code}
if (threadIdx.x == 0) out[blockIdx.x] = all;
}
void run(float* in, float* out, int n) { k<<<(n + 255) / 256, 256>>>(in, out, n); }`;
  const [fix] = offersIn(program).find(({ rule }) => rule === "missing-bounds-check")!.fixes;
  expect(fix && applyFix(program, fix)).toBe(wanted && program.replace("in[i] - 1", wanted));
});

/** The message of a case's finding. */
function messageOf(title: string) {
  const { rule, before } = cases.find((each) => each.title === title)!;
  return findingsIn(before).find((finding) => finding.rule === rule)!.message;
}

it.each([
  ["in the launch", "Round the number of blocks up."],
  ["swapped lengths", "The grid's axes are swapped"],
  ["commas in the launch", "Write dim3(a, b)."],
  ["more blocks would race for the result", "The kernel is written for one block"],
  ["blocks smaller than the divisor", "counts on 256 items a block, but a block has 128 threads"],
  ["a flat launch of a kernel with two axes", "The launch has no size along y."],
  ["a fixed number of blocks", "Compute the number of blocks from the number of items"],
  ["a grid for another length", "The grid is computed for 500 items."],
  ["a copy back with swapped pointers keeps its direction", "Swap the two pointers"],
  ["nothing shows which way the data is to go", "or check the order"],
  ["every block does the same work", "never reads blockIdx.x"],
  ["threads with no data store 0 for a sum", "store a value that leaves the result as it is"],
  ["the store of a transpose has indices of its own", "Check tx < height && ty < width first."],
  ["a constant that the kernel can name", "Check i < N first."],
  ["an allocation with no &", "Pass &d there."],
])("names the cure that fits: %s", (title, cure) => expect(messageOf(title)).toContain(cure));

describe("with nvcc", () => {
  it("compiles every fixed case", async ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    const fixed = cases.filter(({ before, after }) => after !== before);
    await compileAll(fixed.map(({ rule, title, after }) => [`${rule}: ${title}`, after]));
  });

  it("compiles the labelled programs, and each with its fix", { timeout: 300_000 }, async ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    // The checks of launches are all alike, so the cases above do for them. Findings may share a fix.
    const names = new Map(
      offered.filter(({ rule }) => rule !== "unchecked-launch").map(({ name, fixed }) => [fixed, name]),
    );
    const fixed = [...names].map(([text, name]) => [name, text] as const);
    await compileAll(
      [...programs, ...fixed].filter(([name]) => !name.includes("input-method")),
      FRONT_ENDS_ONLY,
    );
  });

  it("brings the header that the error check needs", async ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    await compile(cases.find(({ rule }) => rule === "unchecked-launch")!.after, ["-c"]);
  });
});
