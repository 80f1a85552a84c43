// Finds a file's command in a compile_commands.json. Nothing in it is ever run.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import { splitCommand } from "./command-words";
import { compilationOf, type Compilation } from "./compilation";
import { readCommand } from "./compiler-arguments";
import { memoise } from "../source/remembering";
import { ancestors, closeness, isCudaFile, isHeader, isWithin, realPathOf } from "./paths";

export interface CompileOptions {
  /** Absolute folders, in the order they are searched. */
  readonly includePaths: readonly string[];
  /** `NAME` or `NAME=VALUE`; a later one replaces an earlier one of its name. */
  readonly defines: readonly string[];
}

export interface CompileDatabase {
  readonly file: string;
  /** Of the file's own entry. */
  compilationOf(file: string): Compilation | undefined;
  /** For a file with no entry, as every header is: that of the nearest CUDA source, if any lies below `within`. */
  lendTo(file: string, within?: string): Compilation | undefined;
  /** Whether the file lies among the sources that the database builds. */
  surrounds(file: string): boolean;
}

export interface DatabaseHost {
  readText(file: string): string | undefined;
  complain(message: string): void;
}

interface Entry {
  readonly source: string;
  readonly directory: string;
  readonly command: string | readonly string[];
}

export function createCompileDatabase(file: string, items: readonly unknown[], host: DatabaseHost): CompileDatabase {
  // The build may have been configured through a link, or the check started through one.
  const realFolderOf = memoise(realPathOf);
  const keyOf = (source: string): string => {
    const real = path.join(realFolderOf(path.dirname(source)), path.basename(source));
    return process.platform === "win32" ? real.toLowerCase() : real;
  };
  const entries = new Map<string, Entry>();
  for (const item of items as (Record<string, unknown> | null)[]) {
    const command = Array.isArray(item?.arguments) ? item.arguments.map(String) : item?.command;
    if (typeof item?.file !== "string" || (typeof command !== "string" && !Array.isArray(command))) continue;
    const directory = path.resolve(path.dirname(file), typeof item.directory === "string" ? item.directory : ".");
    const source = path.resolve(directory, item.file);
    if (!entries.has(keyOf(source))) entries.set(keyOf(source), { source, directory, command });
  }

  const read = memoise((entry: Entry) => readEntry(entry, host));
  const mayBeCuda = ({ command }: Entry): boolean => /-x[ =,]?cu/.test(String(command));
  const cudaSources = [...entries].flatMap(([key, entry]) =>
    isCudaFile(key) || (mayBeCuda(entry) && read(entry).isCuda) ? [key] : [],
  );
  const lendersWithin = memoise((within: string | undefined) => {
    const lenders = cudaSources.filter((source) => within === undefined || isWithin(realFolderOf(within), source));
    // Closeness goes by folders, so any name in the folder will do.
    const nearestIn = memoise((folder: string) => nearestTo(path.join(folder, "any"), lenders));
    return { all: new Set(lenders), nearestIn };
  });
  const readAt = (key: string | undefined): Compilation | undefined => {
    const entry = key === undefined ? undefined : entries.get(key);
    return entry && read(entry);
  };
  let commonFolder: string | undefined;

  return {
    file,
    compilationOf: (source) => readAt(keyOf(source)),
    lendTo(source, within) {
      const key = keyOf(source);
      const { all, nearestIn } = lendersWithin(within);
      const namesake = key.replace(/\.\w+$/, ".cu");
      return readAt(isHeader(key) && all.has(namesake) ? namesake : nearestIn(path.dirname(key)));
    },
    surrounds: (source) => isWithin((commonFolder ??= commonFolderOf([...entries.keys()])), keyOf(source)),
  };
}

function nearestTo(file: string, sources: readonly string[]): string | undefined {
  let best: { source?: string; score: number } = { score: -1 };
  for (const source of sources) {
    const score = closeness(file, source);
    if (score > best.score) best = { source, score };
  }
  return best.source;
}

function commonFolderOf(files: readonly string[]): string {
  const folders = [...ancestors(path.dirname(files[0] ?? path.sep))];
  return folders.find((folder) => files.every((file) => isWithin(folder, file))) ?? folders.at(-1)!;
}

function readEntry({ source, directory, command }: Entry, host: DatabaseHost): Compilation {
  const program = typeof command === "string" ? command : (command[0] ?? "");
  const dialect = process.platform === "win32" || /^"?[a-z]:[\\/]/i.test(program) ? "windows" : "posix";
  const split = (line: string): string[] => {
    const words = splitCommand(line, dialect);
    if (!words)
      host.complain(l10n.t("A quote is left open in the command for {0}, so its flags are not used.", source));
    return words ?? [];
  };
  const responseFiles = new Set<string>();
  // CMake's Makefile generator hands nvcc its include paths in a response file.
  const wordsIn = (name: string): string[] => {
    const file = path.resolve(directory, name);
    if (responseFiles.has(file)) return [];
    responseFiles.add(file);
    const text = host.readText(file);
    if (text === undefined) host.complain(l10n.t("{0} could not be read, so the flags in it are not used.", file));
    return split(text ?? "");
  };
  const options = readCommand(typeof command === "string" ? split(command) : command, { dialect, wordsIn });
  return compilationOf(options, directory, [...responseFiles]);
}
