// A cache entry is a folder named after all that was asked for. Its manifest lists every file that went into the result.
// Each build works in a folder of its own and replaces the manifest in one step, so two at once do not mix.
import { variable } from "../system/environment";
import { digest, field, readJson } from "../system/stored";
import type { System } from "../system/system";
import { areUnchanged, FLAG_VARIABLES, inputsOf, type Inputs, type Provenance } from "./inputs";
import { findNeeds } from "./needs";
import type { Reading } from "./plan";
import type { Settings } from "./settings";
import type { Target } from "./target";

interface Manifest<Value> extends Inputs {
  readonly version: typeof CACHE_VERSION;
  readonly reading: string;
  readonly value: Value;
}

const CACHE_VERSION = 2;
const VARIABLES_THAT_COUNT = [
  ...FLAG_VARIABLES,
  ...["CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "LIBRARY_PATH", "LD_RUN_PATH", "INCLUDE", "LIB"],
  ...["COMPILER_PATH", "GCC_EXEC_PREFIX", "SOURCE_DATE_EPOCH"],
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

/** Which of the user's files make the program, with their content, and all that was concluded from them. */
async function digestOf({ system, settings, target, reader, units }: Reading): Promise<string> {
  const files = units.map((unit) =>
    unit.files.map(({ path, encoding, digest: content, outline }) => [
      [path, encoding, content],
      outline.includes.map((include) => reader.resolved.get(include)?.path),
    ]),
  );
  return digest(JSON.stringify([files, reader.foundFolders, await findNeeds(system, units, settings, target)]));
}

export async function store(entry: string, provenance: Provenance, value: unknown): Promise<void> {
  const { system } = provenance.plan;
  const file = system.path.join(entry, "manifest.json");
  const inputs = await inputsOf(provenance);
  if (!inputs) return system.files.remove(file);
  const reading = await digestOf(provenance.plan);
  const manifest: Manifest<unknown> = { version: CACHE_VERSION, reading, ...inputs, value };
  // A cache that cannot be written costs only time.
  await system.files.write(file, JSON.stringify(manifest)).catch(() => {});
}

/** What was stored, if every input is as it was. A damaged manifest, or one of another version, is a miss. */
export async function lookUp<Value>(entry: string, reading: Reading): Promise<Value | undefined> {
  const { system } = reading;
  const stored = await readJson(system, system.path.join(entry, "manifest.json"));
  if (field(stored, "version") !== CACHE_VERSION || field(stored, "reading") !== (await digestOf(reading)))
    return undefined;
  const manifest = stored as Manifest<Value>;
  return (await areUnchanged(system, manifest).catch(() => false)) ? manifest.value : undefined;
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
