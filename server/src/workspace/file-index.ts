// Which file includes which, and where kernels are defined and launched, by name. Holds no text.
import path from "node:path";
import { includesOfPython, isPythonFile } from "../source/embedding";
import type { SourceFile } from "../source/file";
import { includeCandidates, type Include } from "../source/include";
import { scanFile, type FileScan } from "../source/scan";
import { outlineCalls, type CallOutline } from "./callers";
import { ancestors } from "./paths";
import type { Projects } from "./projects";
import type { Steps } from "./slices";
import type { Sources } from "./sources";

export interface Outline extends FileScan, CallOutline {
  /** In characters. */
  readonly length: number;
  readonly hasMain: boolean;
  readonly namesArchitecture: boolean;
}

export interface IndexedFile {
  readonly scan: Outline;
  readonly headers: readonly string[];
  /** Where its headers turned up that no include path leads to. */
  readonly guessedFolders: readonly string[];
}

export interface FileIndex {
  get(file: string): IndexedFile | undefined;
  files(): string[];
  /** Takes in a file and the headers it leads to, unless it is known. Pauses after each. */
  add(file: string): Steps;
  /** Reads a file again, or drops it if it is gone. */
  refresh(file: string): Steps;
  /** Looks for a known file's headers again, without reading it. */
  resolveAgain(file: string): Steps;
  definersOf(kernel: string): ReadonlySet<string>;
  launchersOf(kernel: string): ReadonlySet<string>;
  callersOf(name: string): ReadonlySet<string>;
  /** The file and every header that it leads to. */
  closureOf(file: string): Set<string>;
  /** Every other file that leads to it. */
  includersOf(file: string): Set<string>;
}

const USUAL_HEADER_FOLDERS = ["", "include", "inc", "src", "common"];
const NONE: ReadonlySet<string> = new Set();

export function createFileIndex(sources: Sources, projects: () => Projects): FileIndex {
  const entries = new Map<string, IndexedFile>();
  const definers = new Map<string, Set<string>>();
  const launchers = new Map<string, Set<string>>();
  const callers = new Map<string, Set<string>>();
  const includers = new Map<string, Set<string>>();

  function store(file: string, entry: IndexedFile | undefined): void {
    const old = entries.get(file);
    relink(definers, file, old?.scan.kernelsDefined, entry?.scan.kernelsDefined);
    relink(launchers, file, old?.scan.namesLaunched, entry?.scan.namesLaunched);
    relink(callers, file, old?.scan.namesCalled, entry?.scan.namesCalled);
    relink(includers, file, old?.headers, entry?.headers);
    if (entry) entries.set(file, entry);
    else entries.delete(file);
  }

  function* scanOf(file: string): Steps<Outline | undefined> {
    const stamp = sources.stampOf(file);
    const loaded = sources.peek(file);
    const scan = loaded.kind === "read" ? yield* outlineOf(asCpp(loaded.file)) : undefined;
    // It may have been edited during a pause.
    return sources.stampOf(file) === stamp ? scan : yield* scanOf(file);
  }

  /** With nothing configured, a project's headers are mostly in a usual folder not far above their user. */
  function guessFolder(include: Include, includer: string): string | undefined {
    if (include.isAngled || !path.isAbsolute(includer)) return undefined;
    const top = projects().rootOf(includer) ?? path.dirname(path.dirname(includer));
    for (const above of ancestors(path.dirname(includer))) {
      const folders = USUAL_HEADER_FOLDERS.map((name) => path.join(above, name));
      const found = folders.find((folder) => headerIn(folder, include, includer));
      if (found || above === top) return found;
    }
    return undefined;
  }

  function headerIn(folder: string, include: Include, includer: string): string | undefined {
    return includeCandidates({ ...include, isAngled: true }, includer, [folder]).find((file) => sources.exists(file));
  }

  function resolve(
    file: string,
    scan: Outline,
    includePaths: readonly string[],
    first: readonly string[],
  ): IndexedFile {
    const headers = new Set(first);
    const guessedFolders = new Set<string>();
    for (const include of scan.includes) {
      const header = includeCandidates(include, file, includePaths).find((candidate) => sources.exists(candidate));
      const folder = header ? undefined : guessFolder(include, file);
      const found = folder ? headerIn(folder, include, file) : header;
      if (found) headers.add(found);
      if (folder) guessedFolders.add(folder);
    }
    return { scan, headers: [...headers], guessedFolders: [...guessedFolders] };
  }

  function* takeIn(root: string, scan: Outline | undefined): Steps {
    const { includePaths, preIncludes = [] } = projects().optionsFor(root);
    const pending = new Set([root]);
    for (const file of pending) {
      if (file !== root && entries.has(file)) continue;
      const found = file === root ? scan : yield* scanOf(file);
      const entry =
        found &&
        resolve(file, found, includePaths, file === root ? preIncludes.filter((header) => header !== root) : []);
      store(file, entry);
      for (const header of entry?.headers ?? []) pending.add(header);
      yield;
    }
  }

  return {
    get: (file) => entries.get(file),
    files: () => [...entries.keys()],
    *add(file) {
      if (!entries.has(file)) yield* takeIn(file, yield* scanOf(file));
    },
    *refresh(file) {
      yield* takeIn(file, yield* scanOf(file));
    },
    *resolveAgain(file) {
      yield* takeIn(file, entries.get(file)?.scan);
    },
    definersOf: (kernel) => definers.get(kernel) ?? NONE,
    launchersOf: (kernel) => launchers.get(kernel) ?? NONE,
    callersOf: (name) => callers.get(name) ?? NONE,
    closureOf: (file) => reach(file, (from) => entries.get(from)?.headers ?? NONE),
    includersOf(file) {
      const found = reach(file, (from) => includers.get(from) ?? NONE);
      found.delete(file);
      return found;
    },
  };
}

/** Python is known only by the files that it names. What its strings define links with nothing outside them. */
function asCpp(file: SourceFile): SourceFile {
  return isPythonFile(file.path) ? { path: file.path, text: includesOfPython(file.text) } : file;
}

function* outlineOf(file: SourceFile): Steps<Outline> {
  const { text } = file;
  const scan = yield* scanFile(file);
  const hasMain = /^[ \t]*(?:int|void|auto)\s+main\s*\(/m.test(text);
  return {
    ...scan,
    length: text.length,
    hasMain,
    ...outlineCalls(text, hasMain),
    namesArchitecture: text.includes("__CUDA_ARCH"),
  };
}

function relink(
  filesByKey: Map<string, Set<string>>,
  file: string,
  oldKeys: readonly string[] = [],
  newKeys: readonly string[] = [],
): void {
  for (const key of oldKeys) {
    filesByKey.get(key)?.delete(file);
    if (filesByKey.get(key)?.size === 0) filesByKey.delete(key);
  }
  for (const key of newKeys) filesByKey.set(key, (filesByKey.get(key) ?? new Set<string>()).add(file));
}

function reach(start: string, neighbours: (file: string) => Iterable<string>): Set<string> {
  const found = new Set([start]);
  for (const file of found) for (const next of neighbours(file)) found.add(next);
  return found;
}
