// Counts false alarms on public code: npm run accuracy -- FOLDER [BATCH...]
// FOLDER holds a checkout of each repository in bench/labels, as OWNER/NAME and at the commit given there.
// The labels are all the errors and warnings that a batch drew at first sight, so they alone give that figure.
import { execaNode } from "execa";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";

const LABELS = path.join(import.meta.dirname, "labels");
const CLI = path.join(import.meta.dirname, "../dist/cli.cjs");

const [folder, ...wanted] = process.argv.slice(2);
if (!folder) throw new Error("Name the folder that holds the checkouts: npm run accuracy -- FOLDER");

function cudaLinesIn(root) {
  const files = readdirSync(root, { recursive: true }).filter((file) => /\.cuh?$/.test(file));
  return files.reduce((sum, file) => sum + readFileSync(path.join(root, file), "latin1").split("\n").length - 1, 0);
}

const keyOf = ({ file, line }, rule) => `${file.replaceAll(path.sep, "/")}:${line} ${rule}`;

async function measure({ repository, commit, labels }) {
  const cwd = path.join(folder, repository);
  if (!existsSync(cwd)) throw new Error(`Check out ${repository} at ${commit} into ${cwd}.`);
  const { stdout } = await execaNode(CLI, ["check", "--format", "json", "."], { cwd, reject: false, ipc: false });
  const { findings } = JSON.parse(stdout);
  const verdicts = new Map(labels.flatMap(({ isTrue, rule, places }) => places.map((at) => [`${at} ${rule}`, isTrue])));
  const verdictOn = (finding) => verdicts.get(keyOf(finding, finding.rule));
  const loud = findings.filter(({ severity }) => severity === "error" || severity === "warning");
  const told = new Set(loud.flatMap((each) => [each, ...each.related].map((place) => keyOf(place, each.rule))));
  for (const finding of loud)
    if (verdictOn(finding) === undefined) console.log(`${repository}: no label for ${keyOf(finding, finding.rule)}`);
  for (const [key, isTrue] of verdicts) if (isTrue && !told.has(key)) console.log(`${repository}: lost ${key}`);
  const now = (verdict) => loud.filter((each) => verdictOn(each) === verdict).length;
  const atFirst = (verdict) => labels.flatMap(({ isTrue, places }) => (isTrue === verdict ? places : [])).length;
  return {
    lines: cudaLinesIn(cwd),
    "true at first": atFirst(true),
    "false at first": atFirst(false),
    "true now": now(true),
    "false now": now(false),
    unlabelled: now(undefined),
  };
}

for (const file of readdirSync(LABELS).filter((name) => !wanted.length || wanted.includes(path.parse(name).name))) {
  const rows = {};
  for (const each of JSON.parse(readFileSync(path.join(LABELS, file), "utf8")))
    rows[each.repository] = await measure(each);
  const total = (column) => Object.values(rows).reduce((sum, row) => sum + row[column], 0);
  const rate = (column) => ((total(column) * 10_000) / total("lines")).toFixed(2);
  console.table(rows);
  console.log(
    `${file}: false in 10,000 lines, ${rate("false at first")} at first sight and ${rate("false now")} now\n`,
  );
}
