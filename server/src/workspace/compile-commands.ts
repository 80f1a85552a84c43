// Takes -I and -D from a compile_commands.json. Nothing in it is ever run.
import path from "node:path";
import { memoise } from "./memoise";
import { absolutePath, closeness, isCudaFile } from "./paths";

export interface CompileOptions {
  /** Absolute folders, in the order they are searched. */
  readonly includePaths: readonly string[];
  /** `NAME` or `NAME=VALUE`; a later one replaces an earlier one of its name. */
  readonly defines: readonly string[];
}

export interface CompileDatabase {
  /** A file with no entry, as every header is, borrows that of the nearest CUDA source. */
  optionsFor(file: string): CompileOptions | undefined;
}

interface Entry {
  readonly directory: string;
  readonly command: string | readonly string[];
}

type ReadText = (file: string) => string | undefined;

export function createCompileDatabase(file: string, items: readonly unknown[], readText: ReadText): CompileDatabase {
  const entries = new Map<string, Entry>();
  for (const item of items as (Record<string, unknown> | null)[]) {
    const command = Array.isArray(item?.arguments) ? item.arguments.map(String) : item?.command;
    if (typeof item?.file !== "string" || (typeof command !== "string" && !Array.isArray(command))) continue;
    const directory = path.resolve(path.dirname(file), typeof item.directory === "string" ? item.directory : ".");
    const source = path.resolve(directory, item.file);
    if (isCudaFile(source) && !entries.has(keyOf(source))) entries.set(keyOf(source), { directory, command });
  }
  // Closeness goes by folders, so any name in the folder will do.
  const nearestIn = memoise((folder: string) => entries.get(nearestTo(path.join(folder, "any"), entries.keys())));

  return {
    optionsFor(source) {
      const key = keyOf(source);
      const entry = entries.get(key) ?? entries.get(key.replace(/\.\w+$/, ".cu")) ?? nearestIn(path.dirname(key));
      return entry && optionsOf(entry, readText);
    },
  };
}

function keyOf(file: string): string {
  return process.platform === "win32" ? file.toLowerCase() : file;
}

function nearestTo(file: string, sources: Iterable<string>): string {
  let best = { source: "", score: -1 };
  for (const source of sources) {
    const score = closeness(file, source);
    if (score > best.score) best = { source, score };
  }
  return best.source;
}

const FLAG =
  /^(?:(-[IDU]|-iquote|@)|(--include-path|--define-macro|--undefine-macro|--options-file|-optf)(?:=|$))(.*)/s;
const MAX_RESPONSE_FILES = 16;

/** `-isystem` is left out: findings in a library's headers are not the user's to mend. */
function optionsOf({ directory, command }: Entry, readText: ReadText): CompileOptions {
  const args = typeof command === "string" ? splitCommand(command) : [...command];
  const includePaths: string[] = [];
  let defines: string[] = [];
  let responseFiles = 0;
  for (let i = 1; i < args.length; i++) {
    const [, short, long, attached] = FLAG.exec(args[i]!) ?? [];
    const flag = short ?? long;
    if (!flag) continue;
    const value = attached || (args[++i] ?? "");
    if (flag === "-D" || flag === "--define-macro") defines.push(...splitDefines(value));
    else if (flag === "-U" || flag === "--undefine-macro")
      defines = defines.filter((define) => define.split(/[=(]/)[0] !== value);
    else if (flag === "-I" || flag === "-iquote" || flag === "--include-path")
      includePaths.push(...value.split(",").map((folder) => absolutePath(directory, folder)));
    // CMake's Makefile generator hands nvcc its include paths in a response file.
    else if (responseFiles++ < MAX_RESPONSE_FILES)
      args.splice(i + 1, 0, ...splitCommand(readText(path.resolve(directory, value)) ?? ""));
  }
  return { includePaths, defines };
}

/** nvcc reads `-DA=1,B=2` as two macros. Any other comma belongs to the value. */
function splitDefines(value: string): string[] {
  const parts = value.split(",");
  return parts.every((part) => /^[A-Za-z_]\w*(=[\w.]*)?$/.test(part)) ? parts : [value.replaceAll("\\,", ",")];
}

/** Splits as a shell would, but keeps a backslash that escapes nothing, as those of Windows paths do. */
export function splitCommand(command: string): string[] {
  const words = command.match(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\\["' \\]|\S)+/gs) ?? [];
  return words.map((word) =>
    word.replace(
      /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(["' \\])/gs,
      (_, double?: string, single?: string, escaped?: string) =>
        double?.replace(/\\(["\\])/g, "$1") ?? single ?? escaped ?? "",
    ),
  );
}
