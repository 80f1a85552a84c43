// Types into real files, through the real language server.
import { existsSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { INDEXING_MILLISECONDS, startEditor } from "./editor.mjs";
import { percentile, timeNvcc } from "./processes.mjs";
import { cudaFilesIn, writeProgram } from "./programs.mjs";
import { againstNvcc, ms, row } from "./rows.mjs";

const FILES_PER_FOLDER = 2;
const WARM_UP_EDITS = 10;
const MAX_TYPING_MILLISECONDS = 60_000;
/** A fresh server knows the launches in other files only once it has indexed them. */
const INDEXING_WAITS = 4;

function largestIn(folder) {
  const sources = cudaFilesIn(folder).filter((file) => /\.cu$/i.test(file));
  return sources.sort((a, b) => statSync(b).size - statSync(a).size).slice(0, FILES_PER_FOLDER);
}

function repositoryOf(file) {
  for (let folder = path.dirname(file); folder !== path.dirname(folder); folder = path.dirname(folder))
    if (existsSync(path.join(folder, ".git"))) return folder;
  return path.dirname(file);
}

/** The lines of function bodies that a statement can follow. An edit that an `#if` leaves out would cost nothing. */
function statementLines(lines) {
  const conditionals = [];
  let isInFunction = false;
  let previous = "";
  return lines.flatMap((text, line) => {
    const code = text.replace(/\/\/.*/, "").trimEnd();
    const directive = /^\s*#\s*(\w+)/.exec(code)?.[1];
    if (directive?.startsWith("if")) conditionals.push(directive);
    else if (directive?.startsWith("el")) conditionals.splice(-1, 1, directive);
    else if (directive === "endif") conditionals.pop();
    if (directive || code === "") return [];
    if (/^[\w}]/.test(code)) isInFunction = code.includes("(");
    const isWhole = /^\s+(?!for\b|if\b|else\b|return\b)\w.*[=(].*;$/.test(code) && /[;{}]$/.test(previous);
    previous = code;
    const isRead = conditionals.every((opening) => opening === "ifndef");
    return isInFunction && isWhole && isRead ? [{ line, character: code.length }] : [];
  });
}

/** Each edit adds a statement that the file never had, and every other one adds it on a new line. */
async function type(document, edits) {
  const sites = statementLines(document.text().split("\n"));
  const durations = [];
  const deadline = performance.now() + MAX_TYPING_MILLISECONDS;
  for (let count = 0; sites.length > 0 && count < WARM_UP_EDITS + edits && performance.now() < deadline; count++) {
    // Steps of the golden ratio spread the edits evenly, however many there are.
    const site = sites[Math.floor(((count * 0.6180339887) % 1) * sites.length)];
    const addsLine = count % 2 === 1;
    const text = `${addsLine ? "\n   " : ""} int typed${count} = ${count};`;
    durations.push(await document.change({ range: { start: { ...site }, end: { ...site } }, text }));
    if (addsLine) for (const other of sites) if (other.line > site.line) other.line++;
  }
  return durations.slice(Math.min(WARM_UP_EDITS, durations.length >> 1));
}

async function equalsFresh(root, file, typed) {
  const editor = await startEditor(root);
  const fresh = await editor.open(file, typed.text());
  let isEqual = false;
  for (let waits = 0; !isEqual && waits < INDEXING_WAITS; waits++) {
    await setTimeout(INDEXING_MILLISECONDS);
    isEqual = isDeepStrictEqual(await fresh.diagnostics(), await typed.diagnostics());
  }
  await editor.stop();
  return isEqual;
}

export async function* typing({ scratch, runs, edits, realFolders, realFiles }) {
  const targets = [
    ...realFolders.flatMap((root) => largestIn(root).map((file) => ({ root, file }))),
    ...realFiles.map((file) => ({ root: repositoryOf(file), file })),
  ];
  for (const { root, file } of targets) {
    const nvcc = await timeNvcc(runs, writeProgram(path.join(scratch, "short"), 1000));
    const name = `${path.basename(file)} (${readFileSync(file, "utf8").split("\n").length} lines)`;
    for (const refreshSupport of [true, false]) {
      const editor = await startEditor(root, { refreshSupport });
      const document = await editor.open(file);
      await setTimeout(INDEXING_MILLISECONDS);
      const durations = await type(document, edits);
      const measure = `edit to ${refreshSupport ? "the function's" : "all"} diagnostics, ${name}, upper quartile`;
      if (durations.length === 0) yield row(measure, "no function to type into", "", undefined);
      else {
        const note = `; median ${ms(percentile(durations, 0.5))}, slowest ${ms(Math.max(...durations))} of ${durations.length} edits`;
        yield againstNvcc(measure, percentile(durations, 0.75), nvcc, 10, note);
      }
      if (durations.length > 0 && !refreshSupport) {
        const isEqual = await equalsFresh(root, file, document);
        const result = `${(await document.diagnostics()).length} diagnostics, ${isEqual ? "equal" : "different"}`;
        yield row("the same, against a fresh server", result, "equal", isEqual);
      }
      await editor.stop();
    }
  }
}
