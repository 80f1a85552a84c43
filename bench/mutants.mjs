// How many planted faults `check` finds: npm run mutants -- [--each 10] [--seed 1] [--jobs 1] [--seconds 5] FILE...
// Each file is a whole program that needs no input. One that runs longer than --seconds on the CPU is left out.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { judgeFor, mutantsOf } from "./mutation.mjs";

const defaults = { each: "10", seed: "1", jobs: "1", seconds: "5" };
const options = Object.fromEntries(
  Object.entries(defaults).map(([name, value]) => [name, { type: "string", default: value }]),
);
const { positionals: files, values } = parseArgs({ allowPositionals: true, options });

const drawOf = ({ text }) => createHash("sha1").update(`${values.seed} ${text}`).digest("hex");
const mutants = files
  .flatMap((file) =>
    mutantsOf(readFileSync(file, "latin1")).map((mutant) => ({ file, ...mutant, draw: drawOf(mutant) })),
  )
  .sort((a, b) => a.draw.localeCompare(b.draw));
const waiting = new Map(mutants.map(({ kind }) => [kind, mutants.filter((mutant) => mutant.kind === kind)]));
const table = Object.fromEntries(
  [...waiting.keys()].map((kind) => [
    kind,
    { drawn: 0, found: 0, "as information": 0, missed: 0, harmless: 0, contradicted: 0, "not run": 0 },
  ]),
);
const judges = new Map();

/** The kinds take turns, until each has enough real faults. */
function nextMutant() {
  const open = [...waiting].filter(
    ([kind, rest]) => rest.length && table[kind].found + table[kind].missed < values.each,
  );
  return open.sort(([a], [b]) => table[a].drawn - table[b].drawn)[0]?.[1].pop();
}

async function work() {
  for (let mutant = nextMutant(); mutant; mutant = nextMutant()) {
    const { file, line, kind } = mutant;
    if (!judges.has(file)) judges.set(file, judgeFor(readFileSync(file, "latin1"), path.dirname(file), values.seconds));
    const judge = await judges.get(file);
    if (!judge) continue;
    table[kind].drawn++;
    const { verdict, shown, isLoud } = await judge(mutant);
    table[kind][verdict]++;
    if (verdict === "found" && !isLoud) table[kind]["as information"]++;
    console.log(`${file}:${line}: ${kind} ${verdict} ${shown.slice(0, 3).join(", ")}`);
    if (verdict === "contradicted") process.exitCode = 1;
  }
}

await Promise.all(Array.from({ length: Number(values.jobs) }, work));
console.table(table);
