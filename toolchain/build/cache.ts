// A cache entry is a folder named after all that was asked for. Its manifest lists every file that went into the result.
// Each build works in a folder of its own and replaces the manifest in one step, so two at once do not mix.
import { variable } from "../system/environment";
import { digest, field, readJson } from "../system/stored";
import type { System } from "../system/system";
import type { Settings } from "./settings";
import { filesOf, type SourceReader, type Unit } from "./sources";
import type { Target } from "./target";

/** The user's files are known by their content; the toolkit's and the system's, by size and date. */
type Inputs = Readonly<Record<"digests" | "stamps", Readonly<Record<string, string>>>>;

interface Manifest<Value> extends Inputs {
  readonly version: typeof CACHE_VERSION;
  readonly value: Value;
}

const CACHE_VERSION = 1;
const VARIABLES_THAT_COUNT = [
  "NVCC_PREPEND_FLAGS",
  "NVCC_APPEND_FLAGS",
  "CPATH",
  "CPLUS_INCLUDE_PATH",
  "LIBRARY_PATH",
  "INCLUDE",
  "LIB",
  "CL",
];
const MINUTE_MS = 60_000;
const DAY_MS = 24 * 60 * MINUTE_MS;

export function entryFolder(
  system: System,
  kind: string,
  name: string,
  settings: Settings,
  target: Target,
  request: unknown,
): string {
  const { toolkit, compiler, architectures } = target;
  const identity = [
    CACHE_VERSION,
    request,
    // The working folder matters only to flags that may hold relative paths.
    settings.flags.length > 0 ? settings : { ...settings, cwd: "" },
    [toolkit.nvcc, toolkit.root, toolkit.fullVersion, compiler.path, compiler.version, architectures],
    VARIABLES_THAT_COUNT.map((each) => variable(system, each)),
  ];
  return system.path.join(system.cacheFolder, kind, `${name}-${digest(JSON.stringify(identity)).slice(0, 12)}`);
}

export async function stampOf(system: System, path: string): Promise<string> {
  const status = await system.files.stat(path);
  return status ? `${status.size}@${status.modifiedMs}` : "absent";
}

/** The files in a Makefile rule, as nvcc writes one. */
export function parseDependencies(rule: string): string[] {
  const lines = rule.replace(/^.*? : /, "").split(/\r?\n/);
  return lines.map((line) => line.replace(/ \\$/, "").trim().replaceAll("\\ ", " ")).filter(Boolean);
}

export interface Provenance {
  readonly reader: SourceReader;
  readonly units: readonly Unit[];
  readonly dependencyFiles: readonly string[];
  readonly others: readonly string[];
  readonly cwd: string;
  readonly folder: string;
  readonly startedMs: number;
}

async function haveDigests(system: System, digests: Inputs["digests"]): Promise<boolean> {
  const unchanged = await Promise.all(
    Object.entries(digests).map(async ([path, known]) => {
      const bytes = await system.files.readBytes(path);
      return bytes !== undefined && digest(bytes) === known;
    }),
  );
  return !unchanged.includes(false);
}

/** Nothing, if a file changed while the compiler ran: the result may be of either version. */
async function inputsOf(
  system: System,
  { reader, units, dependencyFiles, others, cwd, folder, startedMs }: Provenance,
): Promise<Inputs | undefined> {
  const files = filesOf(units).filter((file) => file.encoding !== "unsaved");
  const rules = await Promise.all(dependencyFiles.map((file) => system.files.readText(file)));
  const listed = rules.flatMap((rule) => parseDependencies(rule ?? "")).map((file) => system.path.resolve(cwd, file));
  const digests = Object.fromEntries(files.map((file) => [file.path, file.digest]));
  const own = new Set(filesOf(units).map((file) => file.path));
  const paths = [...new Set([...listed, ...others])].filter((path) => !own.has(path) && !path.startsWith(folder));
  const dates = await Promise.all(
    [...paths, ...Object.keys(digests)].map(async (path) => (await system.files.stat(path))?.modifiedMs ?? 0),
  );
  if (dates.some((date) => date > startedMs && date <= Date.now())) return undefined;
  // File dates come from a coarser clock, so a change just after the start shows only in the content.
  if (!(await haveDigests(system, digests))) return undefined;
  const stamps = await Promise.all(paths.map(async (path) => [path, await stampOf(system, path)] as const));
  return {
    digests,
    stamps: Object.fromEntries([...stamps, ...[...reader.absent].map((path) => [path, "absent"] as const)]),
  };
}

export async function store(system: System, entry: string, provenance: Provenance, value: unknown): Promise<void> {
  const inputs = await inputsOf(system, provenance);
  if (!inputs) return;
  const manifest: Manifest<unknown> = { version: CACHE_VERSION, ...inputs, value };
  // A cache that cannot be written costs only time.
  await system.files.write(system.path.join(entry, "manifest.json"), JSON.stringify(manifest)).catch(() => {});
}

/** What was stored, if every input is as it was. A damaged manifest, or one of another version, is a miss. */
export async function lookUp<Value>(system: System, entry: string): Promise<Value | undefined> {
  const stored = await readJson(system, system.path.join(entry, "manifest.json"));
  if (field(stored, "version") !== CACHE_VERSION || !field(stored, "digests") || !field(stored, "stamps"))
    return undefined;
  const { digests, stamps, value } = stored as Manifest<Value>;
  const unchanged = await Promise.all([
    haveDigests(system, digests),
    ...Object.entries(stamps).map(async ([path, known]) => (await stampOf(system, path)) === known),
  ]);
  return unchanged.includes(false) ? undefined : value;
}

async function removeOld(system: System, parent: string, keep: number, leastAgeMs: number): Promise<void> {
  const paths = (await system.files.list(parent)).map((name) => system.path.join(parent, name));
  const statuses = await Promise.all(paths.map(async (path) => ({ path, ...(await system.files.stat(path)) })));
  const folders = statuses.filter(({ kind }) => kind === "folder").sort((a, b) => b.modifiedMs! - a.modifiedMs!);
  for (const { path, modifiedMs } of folders.slice(keep))
    if (Date.now() - modifiedMs! > leastAgeMs) await system.files.remove(path);
}

/** Young folders stay, because a build or a run may be using them. */
export async function prune(system: System, entry: string, entriesKept: number): Promise<void> {
  await removeOld(system, entry, 3, 60 * MINUTE_MS);
  await removeOld(system, system.path.dirname(entry), entriesKept, DAY_MS);
  await removeOld(system, system.path.join(system.cacheFolder, "scratch"), 0, DAY_MS);
}
