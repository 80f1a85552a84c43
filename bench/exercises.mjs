// How many of learners' ordinary mistakes are flagged: npm run exercises [-- [--emulate] [SET...]]
// With --emulate, a memory or ordering mistake that `check` misses is also run on the CPU, which needs nvcc.
import { execa } from "execa";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { emulate: { type: "boolean" } } });
const read = (name) => readFileSync(path.join(import.meta.dirname, "exercises", name), "utf8");
const warpwise = (...args) => execa("node", ["dist/cli.cjs", "--lang", "en", ...args], { reject: false });

const root = mkdtempSync(path.join(os.tmpdir(), "warpwise-exercises-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** Each is a project of its own, so that none is taken for a caller of another. */
function write(folder, name, text) {
  const file = path.join(root, folder, name);
  mkdirSync(path.dirname(file));
  writeFileSync(path.join(root, folder, "warpwise.json"), "{}");
  writeFileSync(file, text);
  return file;
}

const setOf = ({ program }) => /^(second|third|fourth|fifth|sixth|seventh|eighth)-/.exec(program)?.[1] ?? "first";
const isAsked = (mistake) => positionals.length === 0 || positionals.includes(setOf(mistake));

const mistakes = JSON.parse(read("mistakes.json"))
  .filter(isAsked)
  .map((mistake, i) => {
    const text = mistake.edits.reduce((edited, [from, to]) => edited.replace(from, () => to), read(mistake.program));
    return { ...mistake, text, file: write(String(i), mistake.program, text) };
  });
const correct = [...new Set(mistakes.map(({ program }) => program))].map((name) => write(name, name, read(name)));

const { findings } = JSON.parse((await warpwise("check", "--format", "json", root)).stdout);
const rulesIn = (file) =>
  findings
    .filter((each) => path.resolve(each.file) === file && ["error", "warning"].includes(each.severity))
    // A cost is no mistake.
    .filter(({ rule }) => rule !== "uncoalesced-access" && rule !== "bank-conflict")
    .map(({ rule }) => rule);

for (const mistake of mistakes) {
  mistake.rules = [...new Set(rulesIn(mistake.file))];
  mistake.isRunnable = mistake.kind !== "logic" && /\bmain\(/.test(mistake.text);
  if (values.emulate && mistake.isRunnable && mistake.rules.length === 0) {
    const { stderr } = await warpwise("run", "--emulate", "--no-history", "--time-limit", "60", mistake.file);
    mistake.atRun = [...new Set(stderr.match(/(?<=\[)[a-z-]+(?=\]$)/gm))];
  }
  const verdict = mistake.rules.join(" ") || (mistake.atRun?.length ? `run: ${mistake.atRun.join(" ")}` : "MISSED");
  console.log([mistake.program, mistake.kind, mistake.mistake, verdict].join("\t"));
}

const share = (all, isFound) => `${all.filter(isFound).length} of ${all.length}`;
console.log(`\nFalse alarms in the correct programs: ${correct.flatMap(rulesIn).length}`);
for (const set of new Set(mistakes.map(setOf)))
  console.log(
    `In the ${set} set: ${share(
      mistakes.filter((each) => setOf(each) === set),
      ({ rules }) => rules.length > 0,
    )}`,
  );
console.log(`Flagged by check: ${share(mistakes, ({ rules }) => rules.length > 0)}`);
if (values.emulate) {
  const runnable = mistakes.filter(({ isRunnable }) => isRunnable);
  const found = share(runnable, ({ rules, atRun }) => rules.length > 0 || atRun.length > 0);
  console.log(`Memory and ordering mistakes in whole programs, by check or by a run: ${found}`);
}
