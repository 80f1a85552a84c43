// The files of one program's history. Each run is two files of its own and there is no shared index, so runs at the
// same time need no lock, and a damaged file costs one run.
import fs from "node:fs/promises";
import path from "node:path";
import * as v from "valibot";
import { historyEntryOf, type HistoryEntry } from "../report/history-entry";
import { serialiseReport } from "../report/parse";
import { amount, flag, parsedOrNothing, text } from "../report/schema/fields";
import { modeSchema, outcomeSchema } from "../report/schema/report";
import type { Report } from "../report/types";
import { digest } from "../system/stored";
import { readReportFile, writeTextFile } from "./report-file";

const MOST_RUNS = 20;
const MOST_BYTES = 64 << 20;
const REPORT = ".report.json";
const ENTRY = ".entry.json";
const PIN = "pinned.json";
export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

const entrySchema = v.object({
  version: v.literal(1),
  /** Absent where a target's run may have been filed under a source file. */
  isFiledByTarget: v.optional(flag),
  entry: v.object({
    id: text,
    createdAt: text,
    mode: modeSchema,
    outcome: outcomeSchema,
    args: v.array(text),
    wallNs: amount,
    kernelsNs: v.optional(amount),
    problems: amount,
    isUnchecked: v.optional(flag),
  }),
});
const pinSchema = v.object({ version: v.literal(1), id: text });

const readText = (file: string): Promise<string> => fs.readFile(file, "utf8").catch(() => "");
export const namesIn = (folder: string): Promise<string[]> => fs.readdir(folder).catch(() => []);
export const remove = (file: string): Promise<void> => fs.rm(file, { recursive: true, force: true }).catch(() => {});

/** An id from a report that someone sent may hold anything. */
function stemOf(id: string): string {
  return /^[\w-]{1,64}$/.test(id) ? id : digest(id);
}

async function stemsIn(folder: string, suffix: string): Promise<string[]> {
  const names = (await namesIn(folder)).filter((name) => name.endsWith(suffix));
  return names
    .map((name) => name.slice(0, -suffix.length))
    .sort()
    .reverse();
}

async function writePrivately(file: string, content: string): Promise<void> {
  await fs.mkdir(path.dirname(file), { recursive: true, mode: PRIVATE_FOLDER });
  await writeTextFile(file, content);
  // Some file systems have no modes, and another run may have trimmed the file away.
  await fs.chmod(file, PRIVATE_FILE).catch(() => {});
}

export async function pinnedIn(folder: string): Promise<string | undefined> {
  return parsedOrNothing(pinSchema, await readText(path.join(folder, PIN)))?.id;
}

export function pinIn(folder: string, id: string | undefined): Promise<void> {
  const file = path.join(folder, PIN);
  return id === undefined ? remove(file) : writePrivately(file, JSON.stringify({ version: 1, id }));
}

/** Newest first. */
export async function entriesIn(folder: string): Promise<{ entry: HistoryEntry; isFiledByTarget?: boolean }[]> {
  const pinned = await pinnedIn(folder);
  const stems = await stemsIn(folder, ENTRY);
  const texts = await Promise.all(stems.map((stem) => readText(path.join(folder, stem + ENTRY))));
  return texts
    .flatMap((json) => parsedOrNothing(entrySchema, json) ?? [])
    .map(({ entry, isFiledByTarget }) => ({ entry: { ...entry, isPinned: entry.id === pinned }, isFiledByTarget }));
}

export function loadFrom(folder: string, id: string): Promise<Report | undefined> {
  return readReportFile(path.join(folder, stemOf(id) + REPORT)).catch(() => undefined);
}

export async function storeIn(folder: string, report: Report): Promise<void> {
  const stem = path.join(folder, stemOf(report.id));
  const entry = { version: 1, isFiledByTarget: true, entry: historyEntryOf(report) };
  await writePrivately(stem + REPORT, serialiseReport(report));
  await writePrivately(stem + ENTRY, JSON.stringify(entry));
}

export async function trimRuns(folder: string): Promise<void> {
  const pinned = stemOf((await pinnedIn(folder)) ?? "");
  let bytes = 0;
  for (const [age, stem] of (await stemsIn(folder, REPORT)).filter((stem) => stem !== pinned).entries()) {
    bytes += (await fs.stat(path.join(folder, stem + REPORT)).catch(() => undefined))?.size ?? 0;
    // Two runs are kept whatever their size, so that there is something to compare.
    if (age >= MOST_RUNS || (age >= 2 && bytes > MOST_BYTES))
      for (const suffix of [ENTRY, REPORT]) await remove(path.join(folder, stem + suffix));
  }
}
