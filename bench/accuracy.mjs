// Counts false alarms on public code: npm run accuracy -- [--assumptions] [--jobs N] FOLDER [BATCH...]
// FOLDER holds a checkout of each repository in bench/labels, as OWNER/NAME and at the commit given there.
// The labels are all the errors and warnings that a batch drew at first sight, so they alone give that figure.
// --assumptions counts, for each assumption, the true findings at labelled places: the figures in rules/severity.ts.
import { execaNode } from "execa";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

const LABELS = path.join(import.meta.dirname, "labels");
const CLI = path.join(import.meta.dirname, "../dist/cli.cjs");

const options = { assumptions: { type: "boolean" }, jobs: { type: "string" } };
const { positionals, values } = parseArgs({ allowPositionals: true, options });
const [folder, ...wanted] = positionals;
if (!folder) throw new Error("Name the folder that holds the checkouts: npm run accuracy -- FOLDER");

function cudaLinesIn(root) {
  const files = readdirSync(root, { recursive: true }).filter((file) => /\.cuh?$/.test(file));
  return files.reduce((sum, file) => sum + readFileSync(path.join(root, file), "latin1").split("\n").length - 1, 0);
}

const isLoud = ({ severity }) => severity === "error" || severity === "warning";
const keyOf = ({ file, line }, rule) => `${file.replaceAll(path.sep, "/")}:${line} ${rule}`;

const verdictsOf = (labels) =>
  new Map(labels.flatMap(({ isTrue, rule, places }) => places.map((at) => [`${at} ${rule}`, isTrue])));

function checkoutOf({ repository, commit }) {
  const cwd = path.join(folder, repository);
  if (!existsSync(cwd)) throw new Error(`Check out ${repository} at ${commit} into ${cwd}.`);
  return cwd;
}

async function findingsIn(cwd, paths) {
  const args = ["check", "--format", "json", ...(values.jobs ? ["--jobs", values.jobs] : []), ...paths];
  const { stdout } = await execaNode(CLI, args, { cwd, reject: false, ipc: false });
  return JSON.parse(stdout).findings;
}

async function measure(entry) {
  const { repository, labels } = entry;
  const cwd = checkoutOf(entry);
  const findings = await findingsIn(cwd, ["."]);
  const verdicts = verdictsOf(labels);
  const verdictOn = (finding) => verdicts.get(keyOf(finding, finding.rule));
  const loud = findings.filter(isLoud);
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

async function printRates(file, entries) {
  const rows = {};
  for (const entry of entries) rows[entry.repository] = await measure(entry);
  const total = (column) => Object.values(rows).reduce((sum, row) => sum + row[column], 0);
  const rate = (column) => ((total(column) * 10_000) / total("lines")).toFixed(2);
  console.table(rows);
  console.log(
    `${file}: false in 10,000 lines, ${rate("false at first")} at first sight and ${rate("false now")} now\n`,
  );
}

/** The files that hold a label, and those that name a header which does. */
function labelledFiles(cwd, labels) {
  const files = [...new Set(labels.flatMap(({ places }) => places.map((at) => at.replace(/:\d+$/, ""))))];
  const headers = files.filter((file) => !file.endsWith(".cu")).map((file) => path.basename(file));
  const includes = (file) => headers.some((name) => readFileSync(path.join(cwd, file), "latin1").includes(name));
  const sources = readdirSync(cwd, { recursive: true }).filter((file) => file.endsWith(".cu"));
  return new Set([...files, ...sources.filter(includes)]);
}

/** Only the files near a label are checked. A finding counts whatever its severity is now. */
async function printAssumptions(entries) {
  const rows = {};
  for (const entry of entries.filter(({ labels }) => labels.length > 0)) {
    const cwd = checkoutOf(entry);
    const verdicts = verdictsOf(entry.labels);
    for (const finding of await findingsIn(cwd, labelledFiles(cwd, entry.labels))) {
      const key = keyOf(finding, finding.rule);
      if (!verdicts.has(key)) continue;
      for (const assumption of finding.assumes ?? []) {
        rows[assumption] ??= { true: 0, of: 0 };
        rows[assumption].true += Number(verdicts.get(key));
        rows[assumption].of++;
      }
      if (!verdicts.get(key) && isLoud(finding))
        console.log(`${entry.repository}: false ${finding.severity} ${key} [${finding.assumes ?? ""}]`);
    }
  }
  console.table(rows);
}

const batches = readdirSync(LABELS)
  .filter((name) => !wanted.length || wanted.includes(path.parse(name).name))
  .map((name) => [name, JSON.parse(readFileSync(path.join(LABELS, name), "utf8"))]);
if (values.assumptions) await printAssumptions(batches.flatMap(([, entries]) => entries));
else for (const [name, entries] of batches) await printRates(name, entries);
