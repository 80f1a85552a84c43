// Each file of fixes/ holds cases for one rule. A case starts with `=== safe|unsafe|none: title`, and is written as a
// diff: a line that starts with `-` is there only before the fix, and one that starts with `+` only after it.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, it } from "vitest";
import type { Finding } from "../../server/src/rules/finding";
import { compile, hasNvcc, NO_NVCC } from "../content/nvcc";
import { compileAll } from "./compiler";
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

const programs = ["cases", "programs"]
  .flatMap((name) => programsIn(path.join(import.meta.dirname, name)))
  .map(([name, text]) => [name, withoutMarkers(text)] as const);

/** Every fix that is offered in the labelled programs, each applied by itself. */
const offered = programs.flatMap(([name, text]) => {
  const before = offersIn(text);
  return before.flatMap(({ rule, fixes }) =>
    fixes.map((fix) => ({ name: `${name}: ${fix.title}`, rule, before, fixed: applyFix(text, fix) })),
  );
});

it("clears its finding and adds none, wherever a labelled program is offered a fix", () => {
  expect(offered.length).toBeGreaterThan(100);
  const failures = offered.flatMap(({ name, rule, before, fixed }) => {
    const after = findingsIn(fixed);
    const stays = countOf(after, rule) >= countOf(before, rule);
    return [
      ...(stays ? [`${name} leaves ${rule}`] : []),
      ...added(before, after).map((each) => `${name} adds ${each}`),
    ];
  });
  // A buffer that is now freed in every frame could indeed be allocated once.
  expect(failures.filter((failure) => !failure.endsWith("on every path adds allocation-in-loop"))).toEqual([]);
});

describe("with nvcc", () => {
  it("compiles every fixed case", async ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    await compileAll(cases.map(({ rule, title, after }) => [`${rule}: ${title}`, after]));
  });

  it("compiles the labelled programs, and each with its fix", { timeout: 300_000 }, async ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    const fixed = offered
      .filter(({ rule }) => rule !== "unchecked-launch")
      .map(({ name, fixed }) => [name, fixed] as const);
    await compileAll([...programs, ...fixed].filter(([name]) => !name.includes("input-method")));
  });

  it("brings the header that the error check needs", async ({ skip }) => {
    skip(!hasNvcc, NO_NVCC);
    await compile(cases.find(({ rule }) => rule === "unchecked-launch")!.after, ["-c"]);
  });
});
