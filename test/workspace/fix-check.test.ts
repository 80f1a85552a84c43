// The check of a fix, given drafts that no rule would write.
import { expect, it } from "vitest";
import { findingsOf } from "../../server/src/rules";
import type { Finding } from "../../server/src/rules/finding";
import { checkedFixes, type FixRequest } from "../../server/src/workspace/fix-check";
import { runToEnd } from "../../server/src/workspace/slices";
import { factsOf } from "../rules/harness";

const leaking = (count: number) =>
  Array.from({ length: count }, (_, i) => `void f${i}() { float* d; cudaMalloc(&d, 4); }\n`).join("");

const launching = (count: number) => `__global__ void k() {}\nvoid f() {\n${"  k<<<1, 1>>>();\n".repeat(count)}}\n`;

/** @param codeFor What to put at the end of each finding's line, in place of its rule's fix. */
function offered(text: string, request: FixRequest, codeFor?: (index: number) => string) {
  const facts = factsOf(text);
  const findings = findingsOf(facts).map((finding, index): Finding => {
    const { file, start } = finding.location;
    const end = text.indexOf("}\n", start);
    const edits = [{ location: { file, start: end, end }, text: codeFor?.(index) ?? "" }];
    return codeFor ? { ...finding, fixes: [{ title: "draft", isSafe: true, edits }] } : finding;
  });
  let analyses = 0;
  function* reanalyse(edited) {
    analyses++;
    yield;
    return factsOf(edited.get(facts.unit.file.path).text);
  }
  const fixes = runToEnd(checkedFixes({ facts, findings, reanalyse }, request));
  return { passed: findings.flatMap((finding, index) => (fixes.has(finding) ? index : [])), analyses };
}

it.each([
  ["cures its finding", "cudaFree(d);", [0]],
  ["leaves its finding", "cudaDeviceSynchronize();", []],
  ["brings another", "cudaFree(d); cudaFree(d);", []],
  ["does not parse", "cudaFree(d); if (;", []],
  ["hides its finding behind code that does not parse", "d @ d;", []],
])("judges a fix that %s", (_what, code, passed) =>
  expect(offered(leaking(1), { hints: false }, () => code).passed).toEqual(passed),
);

it("finds the wrong ones among fixes that share a trial", () => {
  const wrong = new Map([
    [17, "cudaFree(d); cudaFree(d);"],
    [40, "cudaFree(d); if (;"],
    [41, ";"],
  ]);
  const { passed } = offered(leaking(60), { hints: false }, (index) => wrong.get(index) ?? "cudaFree(d);");
  expect(passed).toEqual([...Array(60).keys()].filter((index) => !wrong.has(index)));
});

it("needs no more analyses for ten times the fixes", () => {
  for (const program of [leaking, launching]) {
    const [few, many] = [20, 200].map((count) => offered(program(count), { hints: true }));
    expect(many.passed).toHaveLength(200);
    expect(many.analyses).toBe(few.analyses);
  }
});

it("works out only what is asked for", () => {
  expect(offered(launching(9), { hints: false })).toEqual({ passed: [], analyses: 0 });
  expect(offered(launching(9), { hints: false, lines: [5, 5] })).toEqual({ passed: [2], analyses: 1 });
  expect(offered(leaking(3), { hints: true, file: "other.cu" })).toEqual({ passed: [], analyses: 0 });
});
