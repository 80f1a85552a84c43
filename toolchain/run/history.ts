// The last runs of each program. Each run is two files of its own and there is no shared index, so runs at the same
// time need no lock, and a damaged file costs one run.
import fs from "node:fs/promises";
import path from "node:path";
import * as v from "valibot";
import { historyEntryOf, type HistoryEntry } from "../report/history-entry";
import { amount, parsedOrNothing, text } from "../report/schema/fields";
import { modeSchema, outcomeSchema } from "../report/schema/report";
import type { Report } from "../report/types";
import { digest } from "../system/stored";
import type { System } from "../system/system";
import { readReportFile, writeReportFile, writeTextFile } from "./report-file";

export interface History {
  add(report: Report): Promise<void>;
  /** Newest first. */
  list(program: string): Promise<HistoryEntry[]>;
  load(program: string, id: string): Promise<Report | undefined>;
  /** A pinned run is kept for good, and is what later runs are compared with. */
  pin(program: string, id: string | undefined): Promise<void>;
  /** What to compare `report` with: the pinned run, or else the last earlier one that was measured the same way. */
  reference(report: Report): Promise<Report | undefined>;
  clear(program: string): Promise<void>;
}

const MOST_RUNS = 20;
const MOST_BYTES = 64 << 20;
const MOST_PROGRAMS = 100;
const REPORT = ".report.json";
const ENTRY = ".entry.json";
const PIN = "pinned.json";

const enparsedOrNothing = v.object({
  version: v.literal(1),
  entry: v.object({
    id: text,
    createdAt: text,
    mode: modeSchema,
    outcome: outcomeSchema,
    args: v.array(text),
    wallNs: amount,
    kernelsNs: v.optional(amount),
    problems: amount,
  }),
});
const pinSchema = v.object({ version: v.literal(1), id: text });

const readText = (file: string): Promise<string> => fs.readFile(file, "utf8").catch(() => "");
const namesIn = (folder: string): Promise<string[]> => fs.readdir(folder).catch(() => []);
const remove = (file: string): Promise<void> => fs.rm(file, { recursive: true, force: true }).catch(() => {});

/** An id from a report that someone sent may hold anything. */
function stemOf(id: string): string {
  return /^[\w-]{1,64}$/.test(id) ? id : digest(id);
}

async function pinnedId(folder: string): Promise<string | undefined> {
  return parsedOrNothing(pinSchema, await readText(path.join(folder, PIN)))?.id;
}

async function forgetRun(folder: string, stem: string): Promise<void> {
  await remove(path.join(folder, stem + ENTRY));
  await remove(path.join(folder, stem + REPORT));
}

async function stemsIn(folder: string, suffix: string): Promise<string[]> {
  const names = (await namesIn(folder)).filter((name) => name.endsWith(suffix));
  return names
    .map((name) => name.slice(0, -suffix.length))
    .sort()
    .reverse();
}

async function trimRuns(folder: string): Promise<void> {
  const pinned = stemOf((await pinnedId(folder)) ?? "");
  let bytes = 0;
  for (const [age, stem] of (await stemsIn(folder, REPORT)).filter((stem) => stem !== pinned).entries()) {
    bytes += (await fs.stat(path.join(folder, stem + REPORT)).catch(() => undefined))?.size ?? 0;
    // Two runs are kept whatever their size, so that there is something to compare.
    if (age >= MOST_RUNS || (age >= 2 && bytes > MOST_BYTES)) await forgetRun(folder, stem);
  }
}

async function trimPrograms(root: string): Promise<void> {
  const folders = (await namesIn(root))
    .filter((name) => /^[0-9a-f]{20}$/.test(name))
    .map((name) => path.join(root, name));
  if (folders.length <= MOST_PROGRAMS) return;
  const dated = await Promise.all(
    folders.map(async (folder) => ({ folder, ms: (await fs.stat(folder).catch(() => undefined))?.mtimeMs ?? 0 })),
  );
  for (const { folder } of dated.sort((a, b) => b.ms - a.ms).slice(MOST_PROGRAMS))
    if (!(await pinnedId(folder))) await remove(folder);
}

/** Shared by the editor and the command line. */
export function historyFolder(system: System): string {
  return system.path.join(system.cacheFolder, "history");
}

export function openHistory(root: string): History {
  // The editor spells a drive letter in lower case, and the command line in upper.
  const folderOf = (program: string): string =>
    path.join(root, digest(process.platform === "win32" ? program.toLowerCase() : program));

  const history: History = {
    async add(report) {
      const folder = folderOf(report.program.path);
      const stem = path.join(folder, stemOf(report.id));
      await fs.mkdir(folder, { recursive: true });
      await writeReportFile(stem + REPORT, report);
      await writeTextFile(stem + ENTRY, JSON.stringify({ version: 1, entry: historyEntryOf(report) }));
      await trimRuns(folder);
      await trimPrograms(root);
    },

    async list(program) {
      const folder = folderOf(program);
      const pinned = await pinnedId(folder);
      const texts = await Promise.all(
        (await stemsIn(folder, ENTRY)).map((stem) => readText(path.join(folder, stem + ENTRY))),
      );
      return texts
        .flatMap((json) => parsedOrNothing(enparsedOrNothing, json)?.entry ?? [])
        .map((entry) => ({ ...entry, isPinned: entry.id === pinned }));
    },

    load: (program, id) => readReportFile(path.join(folderOf(program), stemOf(id) + REPORT)).catch(() => undefined),

    async pin(program, id) {
      const file = path.join(folderOf(program), PIN);
      await (id === undefined ? remove(file) : writeTextFile(file, JSON.stringify({ version: 1, id })));
    },

    async reference(report) {
      // A run that was cut short did less work, which is no speed-up.
      if ((!report.trace && !report.profile) || report.outcome.kind !== "exited") return undefined;
      const alike = (await history.list(report.program.path)).filter(
        ({ id, mode, kernelsNs }) =>
          id !== report.id && (report.profile ? mode === "profile" : kernelsNs !== undefined),
      );
      const earlier = alike.filter(({ id, outcome }) => id < report.id && outcome.kind === "exited");
      for (const { id } of [...alike.filter(({ isPinned }) => isPinned), ...earlier]) {
        const candidate = await history.load(report.program.path, id);
        if (candidate?.trace ?? candidate?.profile) return candidate;
      }
      return undefined;
    },

    clear: (program) => remove(folderOf(program)),
  };
  return history;
}
