import { realpathSync, statSync, type Stats } from "node:fs";
import path from "node:path";

/** One spelling for each path: editors write Windows drive letters small, and compilers large. */
export function absolutePath(...parts: string[]): string {
  return path.resolve(...parts).replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

/** `folder`, its parent, and so on up to the root. */
export function* ancestors(folder: string): Generator<string> {
  for (let current = folder; ; current = path.dirname(current)) {
    yield current;
    if (path.dirname(current) === current) return;
  }
}

/** Whether `file` is `folder` or lies below it. */
export function isWithin(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== ".." && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** Of the folders that hold `file`. */
export function innermost(folders: readonly string[], file: string): string | undefined {
  return folders.filter((folder) => isWithin(folder, file)).sort((a, b) => b.length - a.length)[0];
}

export function withForwardSlashes(file: string): string {
  return file.replaceAll(path.sep, "/");
}

/** How many leading folders two files share. */
export function closeness(a: string, b: string): number {
  const first = path.dirname(a).split(path.sep);
  const second = path.dirname(b).split(path.sep);
  const parting = first.findIndex((name, index) => name !== second[index]);
  if (parting >= 0) return parting;
  // Files of one folder are closer than a file and one in a subfolder.
  return first.length + (first.length === second.length ? 0.5 : 0);
}

export function statOf(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Changes whenever the file does. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : "absent";
}

/** The one name of a file that links reach under several. */
export function realPathOf(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}

export function isCudaFile(file: string): boolean {
  return /\.cuh?$/i.test(file);
}

/** Whether the file is written to be included rather than compiled. */
export function isHeader(file: string): boolean {
  return /\.(cuh|h|hh|hpp|hxx|inl|inc|ipp|tpp|tcc)$/i.test(file);
}

/** C or C++ by its name, headers included. */
export function isCppFile(file: string): boolean {
  return isHeader(file) || /\.(c|cc|cpp|cxx|c\+\+)$/i.test(file);
}
