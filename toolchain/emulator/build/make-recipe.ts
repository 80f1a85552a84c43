// What a Makefile would compile, and with which flags, from the commands that it prints.
import { splitCommand } from "../../../server/src/api";
import { HEADER_FILE, LINK_INPUT, SOURCE_FILE } from "../../build/file-kinds";
import type { System } from "../../system/system";

export interface Recipe {
  readonly sources: readonly string[];
  /** Objects and libraries that are linked, and that no compiler in the recipe writes. */
  readonly inputs: readonly string[];
  /** For nvcc, with absolute paths. */
  readonly flags: readonly string[];
  /** Sources and headers that make itself writes, each by its target's name in the make that runs in `folder`. */
  readonly generated: readonly { readonly folder: string; readonly name: string }[];
}

const COMPILER = /(?:^|[\\/-])(?:nvcc|[gc]\+\+|g?cc|clang(?:\+\+)?)(?:-[\d.]+)?(?:\.exe)?$/;
const WITH_PATH = /^(-I|-L|-isystem|-include|--include-path=?|--library-path=?)(.*)$/s;
const WITH_VALUE =
  /^(?:-[DUl]|-X\w+|--[\w-]+-options|--?std|-arch|-code|-gencode|--generate-code|--gpu-\w+|--?default-stream|--?rdc|--?maxrregcount)$/;
const DROPPED_WITH_VALUE = /^(?:-o|-x|-M[FTQ]|-ccbin|--compiler-bindir|--output-file|-t|--threads|--?cudart|-odir)$/;
const DROPPED =
  /^(?:-c|--compile|-dlink|--device-link|-lib|--lib|-shared|--shared|-M\w*|-x=?\w+|-ccbin=.*|-m64|-lcuda(?:rt\w*|devrt)|-[gG]|-O\w?|-lineinfo)$/;
const RELOCATABLE = /^(?:-dc|--device-c)$/;
/** What nvcc takes as a host compiler spells it, and what changes a host compiler's result. */
const COMMON = /^-(?:[DUl]|std=c\+\+)/;
const FOR_HOST = /^-(?:fopenmp|pthread|march=.*|mavx\w*|mfma|msse.*|fpermissive)$/;

/** Reads what `make --dry-run --print-directory --debug=basic` prints in the C locale. */
export function readRecipe(path: System["path"], folder: string, printed: string): Recipe {
  const folders = [folder];
  const [named, written] = [new Set<string>(), new Set<string>()];
  const generated: Recipe["generated"][number][] = [];
  const flags = new Map<string, string[]>();
  const keep = (...words: string[]): unknown => flags.set(words.join(" "), words);

  const readCommand = ([compiler, ...words]: string[], cwd: string): void => {
    const isNvcc = compiler!.includes("nvcc");
    for (let word; (word = words.shift()) !== undefined;) {
      const [, option, attached] = WITH_PATH.exec(word) ?? [];
      if (option) {
        const value = path.resolve(cwd, attached || (words.shift() ?? ""));
        const spelling = /^-(?:isystem|include)$/.test(option) ? option : /^-L|library/.test(option) ? "-L" : "-I";
        keep(spelling, value);
      } else if (DROPPED_WITH_VALUE.test(word)) {
        const value = words.shift() ?? "";
        if (word === "-o") written.add(path.resolve(cwd, value));
      } else if (WITH_VALUE.test(word)) {
        const value = words.shift() ?? "";
        if (isNvcc || COMMON.test(word)) keep(word, value);
      } else if (!word.startsWith("-")) named.add(path.resolve(cwd, word));
      else if (RELOCATABLE.test(word)) keep("-rdc=true");
      else if (DROPPED.test(word)) continue;
      else if (isNvcc || COMMON.test(word)) keep(word);
      else if (FOR_HOST.test(word)) keep(`-Xcompiler=${word}`);
    }
  };

  for (const line of printed.replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
    const [, move, entered] = /^\S*make\S*: (Entering|Leaving) directory ['`](.*)'$/.exec(line) ?? [];
    if (move) void (move === "Entering" ? folders.push(entered!) : folders.pop());
    let cwd = folders.at(-1) ?? folder;
    const name = /Must remake target ['`](.*)'\./.exec(line)?.[1] ?? "";
    if (SOURCE_FILE.test(name) || HEADER_FILE.test(name)) generated.push({ folder: cwd, name });
    for (const command of line.match(/(?:'[^']*'|"[^"]*"|[^;&|'"])+/g) ?? []) {
      const words = splitCommand(command, path.sep === "/" ? "posix" : "typed") ?? [];
      if (words[0] === "cd") cwd = path.resolve(cwd, words[1] ?? "");
      const start = words.findIndex((word) => !/^\w+=|^s?ccache$/.test(word));
      if (COMPILER.test(words[start] ?? "")) readCommand(words.slice(start), cwd);
      if (/(?:^|[\\/-])ar$/.test(words[start] ?? "")) written.add(path.resolve(cwd, words[start + 2] ?? ""));
    }
  }

  const sources = [...named].filter((file) => SOURCE_FILE.test(file));
  const stems = new Set(sources.map((file) => path.parse(file).name));
  const isMade = (file: string): boolean => written.has(file) || stems.has(path.parse(file).name);
  const madeLibraries = [...written].map((file) => `-l${/^lib(.*)\.(?:a|so)$/.exec(path.basename(file))?.[1]}`);
  const standards = [...flags.keys()]
    .filter((flag) => /^--?std/.test(flag))
    .sort((a, b) => Number(a.slice(-2)) - Number(b.slice(-2)));
  for (const flag of [...madeLibraries, ...standards.slice(0, -1)]) flags.delete(flag);
  return {
    sources,
    generated,
    inputs: [...named].filter((file) => LINK_INPUT.test(file) && !isMade(file)),
    flags: [...flags.values()].flat(),
  };
}
