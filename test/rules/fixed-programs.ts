// Each file of fixed-runs/ holds faulty programs that compare their result with the CPU's. A case starts with
// `=== first fix's title: what it shows`, and its `run` gives true once the fixes have made it right.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { isAdvice, applyFix, offersIn } from "./harness";

export const PRELUDE = `#include <cstdio>
#include <cstdlib>
#include <vector>
int number(int i) { return i * 37 % 101 + 1; }
template <typename T> T* numbers(int n) {
  T* v;
  cudaMallocManaged(&v, n * sizeof(T));
  for (int i = 0; i < n; i++) v[i] = number(i);
  return v;
}
`;

const folder = path.join(import.meta.dirname, "fixed-runs");

export const faultyPrograms = readdirSync(folder).flatMap((file) =>
  readFileSync(path.join(folder, file), "utf8")
    .split(/^=== /m)
    .slice(1)
    .map((text) => {
      const [, name, title, code] = /^((.*?): .*)\n([^]*)$/.exec(text)!;
      return { name, title, code };
    }),
);

/** Takes the first fix on offer, as a user would, until there is none. Hints count only where nothing else is found. */
export function fixedStepByStep(code: string) {
  let text = PRELUDE + code;
  const titles: string[] = [];
  for (;;) {
    const findings = offersIn(text);
    const left = findings.filter((finding) => !isAdvice(finding));
    const [fix] = (left.length + titles.length > 0 ? left : findings).flatMap(({ fixes }) => fixes);
    if (!fix) return { titles, left, code: text.slice(PRELUDE.length) };
    titles.push(fix.title);
    text = applyFix(text, fix);
  }
}
