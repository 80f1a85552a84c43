// Counts false alarms on public code: npm run accuracy -- FOLDER [BATCH...]
// FOLDER holds a checkout of each repository in bench/labels, under its own name and at the commit given there.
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

async function measure({ repository, commit, labels }) {
  const cwd = path.join(folder, path.basename(repository));
  if (!existsSync(cwd)) throw new Error(`Check out ${repository} at ${commit} into ${cwd}.`);
  const { stdout } = await execaNode(CLI, ["check", "--format", "json", "."], { cwd, reject: false, ipc: false });
  const found = JSON.parse(stdout)
    .findings.filter(({ severity }) => severity === "error" || severity === "warning")
    .map(({ file, line, rule }) => `${file.replaceAll(path.sep, "/")}:${line} ${rule}`);
  const verdicts = new Map(labels.flatMap(({ isTrue, rule, places }) => places.map((at) => [`${at} ${rule}`, isTrue])));
  for (const key of found) if (!verdicts.has(key)) console.log(`${repository}: no label for ${key}`);
  for (const [key, isTrue] of verdicts) if (isTrue && !found.includes(key)) console.log(`${repository}: lost ${key}`);
  const count = (verdict) => found.filter((key) => verdicts.get(key) === verdict).length;
  return { lines: cudaLinesIn(cwd), true: count(true), false: count(false), unlabelled: count(undefined) };
}

for (const file of readdirSync(LABELS).filter((name) => !wanted.length || wanted.includes(path.parse(name).name))) {
  const rows = {};
  for (const each of JSON.parse(readFileSync(path.join(LABELS, file), "utf8")))
    rows[each.repository] = await measure(each);
  const total = (column) => Object.values(rows).reduce((sum, row) => sum + row[column], 0);
  console.table(rows);
  const rate = ((total("false") * 10_000) / total("lines")).toFixed(2);
  console.log(
    `${file}: ${total("false")} false in ${total("lines")} lines, ${rate} in 10,000; ${total("true")} true\n`,
  );
}
