// A test is a small program. `// expect: rule` marks a line that must be reported (`a|b`: either will do; `a, b`: both),
// and `// allow: rule` a line that may be. Any other finding, but a hint or a cost, is a false alarm.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { createAnalyser } from "../../server/src/analysis/analyser";
import { COST_RULES, findingsOf } from "../../server/src/rules";
import type { Finding, Fix } from "../../server/src/rules/finding";
import { positionAt, type Location, type SourceFile } from "../../server/src/source/file";
import { createReader, type ReadingOptions } from "../../server/src/syntax/reader";
import { checkedFixes } from "../../server/src/workspace/fix-check";
import { runToEnd } from "../../server/src/workspace/slices";

const reader = await createReader();

const MARKER = /[ \t]*\/\/ (expect|allow): ([a-z|, -]+)/g;

export function withoutMarkers(marked: string) {
  return marked.replace(MARKER, "");
}

/** @param headers Their texts, by file name. */
export function factsOf(text: string, headers: Record<string, string> = {}) {
  const load = (wanted: string) => {
    const header = headers[wanted.split(/[\\/]/).at(-1)!];
    return header === undefined ? undefined : { path: wanted, text: header };
  };
  const file = { path: "/project/main.cu", text: withoutMarkers(text) };
  return createAnalyser().analyse(reader.read(file, { includePaths: [], defines: {}, load }));
}

export function findingsIn(text: string, headers?: Record<string, string>) {
  return findingsOf(factsOf(text, headers));
}

/** The findings, each with the fixes that a user is offered. */
export function offersIn(text: string, options: Partial<ReadingOptions> = {}) {
  const analyser = createAnalyser();
  const steps = (file: SourceFile) =>
    analyser.steps(reader.read(file, { includePaths: [], defines: {}, load: () => undefined, ...options }));
  const file = { path: "/project/main.cu", text };
  const facts = runToEnd(steps(file));
  const findings = findingsOf(facts);
  const original = { facts, findings, reanalyse: (edited) => steps(edited.get(file.path)) };
  const fixes = runToEnd(checkedFixes(original, { hints: true }));
  return findings.map((finding) => ({ ...finding, fixes: fixes.get(finding) ?? [] }));
}

export function lineOf({ file, start }: Location) {
  return positionAt(file, start).line;
}

/** Such as `4 error out-of-bounds: Thread…`. */
export function show({ location, severity, rule, message }: Finding) {
  return `${lineOf(location)} ${severity} ${rule}: ${message}`;
}

export function isAdvice({ severity, rule }: Pick<Finding, "severity" | "rule">) {
  return severity === "hint" || COST_RULES.includes(rule);
}

/** Misses, false alarms and skipped kernels, one a line. */
export function surprisesIn(marked: string, headers?: Record<string, string>) {
  const markers = marked
    .split("\n")
    .flatMap((text, index) =>
      [...text.matchAll(MARKER)].flatMap(([, kind, list]) =>
        list.split(",").map((rules) => ({ line: index + 1, kind, rules: rules.trim().split("|") })),
      ),
    );
  const facts = factsOf(marked, headers);
  const findings = findingsOf(facts);
  const matches = (marker: (typeof markers)[number], { rule, location }: Finding) =>
    location.file === facts.unit.file && marker.line === lineOf(location) && marker.rules.includes(rule);
  return [
    ...markers
      .filter((marker) => marker.kind === "expect" && !findings.some((finding) => matches(marker, finding)))
      .map(({ line, rules }) => `missed: ${line} ${rules.join("|")}`),
    ...findings
      .filter((finding) => !isAdvice(finding) && !markers.some((marker) => matches(marker, finding)))
      .map((finding) => `unexpected: ${show(finding)}`),
    ...facts.unit.unreadableKernels.map(({ name }) => `unreadable: ${name}`),
  ];
}

export function expectMarkedFindings(marked: string, headers?: Record<string, string>) {
  expect(surprisesIn(marked, headers)).toEqual([]);
}

/** The name and text of each `.cu` file of a folder. */
export function programsIn(folder: string) {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".cu"))
    .map((name) => [name, readFileSync(path.join(folder, name), "utf8")] as const);
}

/** One test for each program of a folder. */
export function itChecksProgramsIn(folder: string) {
  it.each(programsIn(folder))("%s", (_name, text) => expectMarkedFindings(text));
}

export function applyFix(text: string, { edits }: Fix) {
  return [...edits]
    .sort((a, b) => b.location.start - a.location.start)
    .reduce((result, edit) => result.slice(0, edit.location.start) + edit.text + result.slice(edit.location.end), text);
}
