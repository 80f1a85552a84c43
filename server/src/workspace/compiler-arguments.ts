// Reads a compiler's command line into options, as nvcc does, or as gcc, clang and cl do.
import path from "node:path";
import { splitCommand, type Dialect } from "./command-words";

export interface CompilerOption {
  /** The short spelling, with no dash. */
  readonly name: string;
  /** Empty for a switch. */
  readonly value: string;
}

export interface CommandContext {
  readonly dialect: Dialect;
  /** The words of a response file; none if it cannot be read or has been read before. */
  wordsIn(file: string): readonly string[];
}

/** nvcc's options that take a list, by each of their spellings. Those of other tools are here to be stepped over. */
const NVCC_LISTS = spellings({
  D: "define-macro",
  U: "undefine-macro",
  I: "include-path",
  include: "pre-include",
  optf: "options-file",
  Xcompiler: "compiler-options",
  Xlinker: "linker-options",
  Xptxas: "ptxas-options",
  Xnvlink: "nvlink-options",
});
const NVCC_VALUES = spellings({
  x: "x",
  std: "std",
  arch: "gpu-architecture",
  gencode: "generate-code",
  rdc: "relocatable-device-code",
  "default-stream": "default-stream",
});
const NVCC_SWITCHES = spellings({
  dc: "device-c",
  G: "device-debug",
  "extended-lambda": "extended-lambda",
  "expt-extended-lambda": "expt-extended-lambda",
  "expt-relaxed-constexpr": "expt-relaxed-constexpr",
});

function spellings(longByShort: Record<string, string>): ReadonlyMap<string, string> {
  return new Map(
    Object.entries(longByShort).flatMap(([short, long]) => [[`-${short}`, short] as const, [`--${long}`, short]]),
  );
}

const OTHER_COMPILER = /(?:^|-)(?:gcc|g\+\+|cc|c\+\+|clang(?:\+\+)?|cl|nvc(?:\+\+)?|icp?[cx]|mpi\w*)(?:-[\d.]+)?$/i;

/** In the order in which the preprocessor gets them. The compiler may come after a launcher, such as ccache. */
export function readCommand(words: readonly string[], context: CommandContext): CompilerOption[] {
  const programs = words.slice(0, 2).map((word) => path.win32.basename(word).replace(/\.exe$/i, ""));
  const isNvcc = programs.includes("nvcc") || !programs.some((program) => OTHER_COMPILER.test(program));
  return (isNvcc ? readNvcc : readHostCompiler)(words.slice(1), context);
}

function readNvcc(words: readonly string[], context: CommandContext): CompilerOption[] {
  const own: CompilerOption[] = [];
  const forHost: string[] = [];
  const pending = words.toReversed();
  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    const [, flag = word, attached] = /^(-[DUI])=?(.+)$/s.exec(word) ?? /^(-[^=]+)=(.*)$/s.exec(word) ?? [];
    const name = NVCC_LISTS.get(flag) ?? NVCC_VALUES.get(flag);
    if (name === undefined) {
      if (NVCC_SWITCHES.has(word)) own.push({ name: NVCC_SWITCHES.get(word)!, value: "" });
      // CMake has nvcc forward what it does not know.
      else forHost.push(word);
      continue;
    }
    const text = attached ?? pending.pop() ?? "";
    for (const value of NVCC_LISTS.has(flag) ? splitList(text) : [text]) {
      if (name === "optf") pending.push(...context.wordsIn(value).toReversed());
      // nvcc pastes these into a command line for the shell.
      else if (name === "Xcompiler") forHost.push(...(splitCommand(value, context.dialect) ?? []));
      else own.push({ name, value });
    }
  }
  return [...readHostCompiler(forHost, context), ...own];
}

/** A comma parts the items unless it is escaped or inside double quotes. */
function splitList(text: string): string[] {
  return (text.match(/(?:"[^"]*"|\\,|[^,])+/g) ?? []).map((item) => item.replaceAll("\\,", ","));
}

const HOST_OPTION = /^-(D|U|I|iquote|include(?!-)|x|std[=:]|-cuda-gpu-arch=|-offload-arch=)(.*)$/s;
const HOST_NAMES: Record<string, string> = {
  iquote: "I",
  FI: "include",
  "std=": "std",
  "std:": "std",
  "-cuda-gpu-arch=": "arch",
  "-offload-arch=": "arch",
};

function readHostCompiler(words: readonly string[], context: CommandContext): CompilerOption[] {
  const options: CompilerOption[] = [];
  const pending = words.toReversed();
  for (let word = pending.pop(); word !== undefined; word = pending.pop()) {
    if (word.startsWith("@")) pending.push(...context.wordsIn(word.slice(1)).toReversed());
    if (word.startsWith("-Wp,")) pending.push(...word.split(",").slice(1).reverse());
    // Elsewhere /Users and /Data are paths.
    const ofMsvc = context.dialect === "windows" ? /^[-/](D|U|I|FI|std:)(.*)$/s.exec(word) : null;
    const [, flag, attached] = ofMsvc ?? HOST_OPTION.exec(word) ?? [];
    if (flag) options.push({ name: HOST_NAMES[flag] ?? flag, value: attached || (pending.pop() ?? "") });
  }
  return options;
}
