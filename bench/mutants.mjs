// How many planted faults `check` finds: npm run mutants -- [--count 60] [--seed 1] FILE...
// Each file is a whole program that prints the same on every run.
import fc from "fast-check";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { judgeFor, mutantsOf } from "./mutation.mjs";

const options = { count: { type: "string", default: "60" }, seed: { type: "string", default: "1" } };
const { positionals: files, values } = parseArgs({ allowPositionals: true, options });

const all = files.flatMap((file) => mutantsOf(readFileSync(file, "utf8")).map((mutant) => ({ file, ...mutant })));
const count = Math.min(Number(values.count), all.length);
const [sample] = fc.sample(fc.subarray(all, { minLength: count, maxLength: count }), {
  seed: Number(values.seed),
  numRuns: 1,
});

const judges = new Map();
const table = {};
for (const mutant of sample) {
  const { file, line, kind } = mutant;
  if (!judges.has(file)) judges.set(file, await judgeFor(readFileSync(file, "utf8")));
  const verdict = (await judges.get(file)?.(mutant)) ?? "not run";
  table[kind] ??= { found: 0, missed: 0, harmless: 0, contradicted: 0, "not run": 0 };
  table[kind][verdict]++;
  if (verdict !== "found" && verdict !== "harmless") console.log(`${file}:${line}: ${kind} ${verdict}`);
  if (verdict === "contradicted") process.exitCode = 1;
}
console.table(table);
