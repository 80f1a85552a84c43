// A baseline records today's findings, so that only new ones fail. It holds no line numbers, since lines move.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import type { Report } from "./check";
import { describeFileError, readJson, replaceFile } from "./disk";
import { bareCode, identityOf } from "./fingerprint";
import { realPathOf, statOf, withForwardSlashes } from "./paths";
import type { PlacedFinding } from "./results";

const VERSION = 1;

interface Entry {
  /** Relative to the baseline file. */
  readonly file: string;
  readonly rule: string;
  readonly kernel?: string;
  /** The finding's line, without its comments. */
  readonly code: string;
}

export interface Baseline {
  readonly file: string;
  readonly folder: string;
  readonly entries: readonly Entry[];
}

export function readBaseline(file: string): Baseline {
  const read = readJson(file);
  if (read.kind === "refused") throw new Error(`${file}: ${read.message}`);
  const { version, findings } = (read.value ?? {}) as { version?: unknown; findings?: unknown };
  if (typeof version === "number" && version > VERSION)
    throw new Error(l10n.t("{0} is a baseline of version {1}, which needs a newer Warpwise.", file, version));
  if (version !== VERSION || !Array.isArray(findings) || !findings.every(isEntry))
    throw new Error(l10n.t("{0} is not a baseline. Make one with --write-baseline.", file));
  return { file, folder: folderOf(file), entries: findings };
}

function isEntry(item: Partial<Record<keyof Entry, unknown>> | null): item is Entry {
  return typeof item?.file === "string" && typeof item.rule === "string" && typeof item.code === "string";
}

/**
 * Records the report's findings. What an existing baseline says of a file that the report does not settle stays.
 * The caller keeps other writers away.
 */
export function updateBaseline(file: string, report: Report): Baseline {
  const folder = folderOf(file);
  // Reading it first also keeps a slip of the hand from overwriting a source file.
  const previous = statOf(file)?.size ? readBaseline(file).entries : [];
  const isDecided = deciderFor(report, folder);
  const kept = previous.filter((entry) => !isDecided(entry));
  const { fresh } = compareWithBaseline(report, { file, folder, entries: kept });
  const entries = [...kept, ...fresh.map((finding) => entryOf(finding, folder))];
  entries.sort((a, b) => (a.file === b.file ? 0 : a.file < b.file ? -1 : 1));
  // One entry a line, so that a review shows what was accepted and merges seldom conflict.
  const lines = entries.map((entry) => `\n    ${JSON.stringify(entry)}`).join(",");
  try {
    replaceFile(file, `{\n  "version": ${VERSION},\n  "findings": [${lines}\n  ]\n}\n`);
  } catch (error) {
    throw new Error(`${file}: ${describeFileError(error)}`, { cause: error });
  }
  return { file, folder, entries };
}

export interface Comparison {
  readonly fresh: readonly PlacedFinding[];
  readonly known: readonly PlacedFinding[];
  /** Entries that excuse nothing any more, each with its file's whole path. */
  readonly stale: readonly Entry[];
}

/** Each entry excuses one finding: by choice one in the same kernel, else any on a line that reads the same. */
export function compareWithBaseline(report: Report, baseline: Baseline): Comparison {
  const unused = new Map<string, Entry[]>();
  for (const entry of baseline.entries) {
    const alike = unused.get(keyOf(entry));
    if (alike) alike.push(entry);
    else unused.set(keyOf(entry), [entry]);
  }
  const excuse = (finding: PlacedFinding, needsSameKernel: boolean): boolean => {
    const alike = unused.get(keyOf(entryOf(finding, baseline.folder))) ?? [];
    const at = alike.findIndex((entry) => !needsSameKernel || entry.kernel === finding.kernel);
    return at >= 0 && alike.splice(at, 1).length > 0;
  };
  const fresh = new Set(report.findings.filter((each) => !excuse(each, true)).filter((each) => !excuse(each, false)));
  const stale = [...unused.values()].flat().filter(deciderFor(report, baseline.folder));
  return {
    fresh: [...fresh],
    known: report.findings.filter((finding) => !fresh.has(finding)),
    stale: stale.map((entry) => ({ ...entry, file: path.resolve(baseline.folder, entry.file) })),
  };
}

/** Whether the report would hold an entry's finding, were it still there. */
function deciderFor({ settledFiles }: Report, folder: string): (entry: Entry) => boolean {
  const settled = new Set(settledFiles.map(realPathOf));
  return ({ file }) => settled.has(path.resolve(folder, file)) || !statOf(path.resolve(folder, file));
}

function folderOf(file: string): string {
  return realPathOf(path.dirname(path.resolve(file)));
}

function entryOf({ place, rule, kernel, code }: PlacedFinding, folder: string): Entry {
  const file = withForwardSlashes(path.relative(folder, realPathOf(place.file)));
  return { file, rule, kernel, code: bareCode(code) };
}

function keyOf({ file, rule, code }: Entry): string {
  return identityOf(file, rule, code);
}
