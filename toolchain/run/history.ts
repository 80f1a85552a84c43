// The last runs of each program: a project's target, a source file built alone, or an executable.
import fs from "node:fs/promises";
import path from "node:path";
import { historyEntryOf, type HistoryEntry } from "../report/history-entry";
import { hasSucceeded } from "../report/outcome";
import { whyNotCompared } from "../report/reference";
import type { Outcome, Program, Report } from "../report/types";
import { digest } from "../system/stored";
import type { System } from "../system/system";
import {
  entriesIn,
  loadFrom,
  namesIn,
  pinIn,
  pinnedIn,
  PRIVATE_FILE,
  PRIVATE_FOLDER,
  remove,
  storeIn,
  trimRuns,
} from "./history-folder";

/** A program is named by its `historyKeyOf`. */
export interface History {
  add(report: Report): Promise<void>;
  /** Newest first. */
  list(program: string): Promise<HistoryEntry[]>;
  load(program: string, id: string): Promise<Report | undefined>;
  /** A pinned run is kept for good, and is what later runs are compared with. */
  pin(program: string, id: string | undefined): Promise<void>;
  /** What to compare `report` with: the pinned run, or else the last earlier one that was measured the same way. */
  reference(report: Report): Promise<Report | undefined>;
}

const MOST_PROGRAMS = 100;

export function historyKeyOf({ path, target }: Pick<Program, "path" | "target">): string {
  const key = target ? `${target.project}\0${target.name}` : path;
  // The editor spells a drive letter in lower case, and the command line in upper.
  return process.platform === "win32" ? key.toLowerCase() : key;
}

/** Shared by the editor and the command line. */
export function historyFolder(system: System): string {
  return system.path.join(system.cacheFolder, "history");
}

async function programFolders(root: string): Promise<string[]> {
  return (await namesIn(root)).filter((name) => /^[0-9a-f]{20}$/.test(name)).map((name) => path.join(root, name));
}

async function trimPrograms(root: string): Promise<void> {
  const folders = await programFolders(root);
  if (folders.length <= MOST_PROGRAMS) return;
  const dated = await Promise.all(
    folders.map(async (folder) => ({ folder, ms: (await fs.stat(folder).catch(() => undefined))?.mtimeMs ?? 0 })),
  );
  for (const { folder } of dated.sort((a, b) => b.ms - a.ms).slice(MOST_PROGRAMS))
    if (!(await pinnedIn(folder))) await remove(folder);
}

/** A run holds the program's arguments, so a history that others can read is closed to them. */
async function makePrivate(root: string): Promise<void> {
  const status = await fs.stat(root).catch(() => undefined);
  if (!status || process.platform === "win32" || (status.mode & 0o077) === 0) return;
  const close = (file: string, mode: number): Promise<void> => fs.chmod(file, mode).catch(() => {});
  await close(root, PRIVATE_FOLDER);
  for (const folder of await programFolders(root)) {
    await close(folder, PRIVATE_FOLDER);
    await Promise.all((await namesIn(folder)).map((name) => close(path.join(folder, name), PRIVATE_FILE)));
  }
}

/** Copies the runs of `folder` that were the target's, as their sources show, from before targets had a history. */
async function inherit(folder: string, into: string, { target, sources }: Program): Promise<void> {
  const own = new Set(sources.map(({ file }) => file));
  for (const { entry, isFiledByTarget } of await entriesIn(folder)) {
    const run = isFiledByTarget ? undefined : await loadFrom(folder, entry.id);
    if (!run?.program.sources.length || !run.program.sources.every(({ file }) => own.has(file))) continue;
    await storeIn(into, { ...run, program: { ...run.program, target } });
    if (entry.isPinned) await pinIn(into, entry.id);
  }
}

/** A run that gave up half-way, as a script does at an exception, is no measure for one that finished. */
function isAsWhole(earlier: Outcome, now: Outcome): boolean {
  return hasSucceeded(earlier) || (earlier.kind === "exited" && !hasSucceeded(now));
}

export function openHistory(root: string): History {
  const closed = makePrivate(root);
  const folderOf = async (key: string): Promise<string> => (await closed, path.join(root, digest(key)));

  async function folderFor(program: Program): Promise<string> {
    const folder = await folderOf(historyKeyOf(program));
    if (!program.target || (await namesIn(folder)).length > 0) return folder;
    for (const named of new Set([program.target.project, program.path, ...program.sources.map(({ file }) => file)]))
      await inherit(await folderOf(historyKeyOf({ path: named })), folder, program);
    return folder;
  }

  return {
    async add(report) {
      const folder = await folderFor(report.program);
      await storeIn(folder, report);
      await trimRuns(folder);
      await trimPrograms(root);
    },

    list: async (program) => (await entriesIn(await folderOf(program))).map(({ entry }) => entry),
    load: async (program, id) => loadFrom(await folderOf(program), id),
    pin: async (program, id) => pinIn(await folderOf(program), id),

    async reference(report) {
      const folder = await folderFor(report.program);
      const run = historyEntryOf(report);
      const alike = (await entriesIn(folder))
        .map(({ entry }) => entry)
        .filter((other) => other.id !== run.id && !whyNotCompared(other, run));
      const earlier = alike.filter(({ id, outcome }) => id < run.id && isAsWhole(outcome, run.outcome));
      for (const { id } of [...alike.filter(({ isPinned }) => isPinned), ...earlier]) {
        const candidate = await loadFrom(folder, id);
        if (candidate?.trace ?? candidate?.profile) return candidate;
      }
      return undefined;
    },
  };
}
