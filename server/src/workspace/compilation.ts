// What a compiler's options mean for how a file is read.
import type { CompilerOption } from "./compiler-arguments";
import { absolutePath } from "./paths";

export interface Compilation {
  /** Absolute folders, in the order they are searched. */
  readonly includePaths: readonly string[];
  /** `NAME` or `NAME=VALUE`; a later one replaces an earlier one of its name. */
  readonly defines: readonly string[];
  /** The macros that the compiler defines by itself under these options. */
  readonly impliedDefines: readonly string[];
  /** Headers that are read before the file, as they were written. */
  readonly preIncludes: readonly string[];
  /** The files that the command takes more options from, or would if they could be read. */
  readonly responseFiles: readonly string[];
  /** Where the compiler runs. */
  readonly directory: string;
  /** Such as `75` and `90a`, oldest first. None where the command leaves it to the toolkit or the machine. */
  readonly architectures: readonly string[];
  /** It says `-x cu`. */
  readonly isCuda: boolean;
}

const CPLUSPLUS: Record<string, string> = {
  "11": "201103L",
  "14": "201402L",
  "17": "201703L",
  "20": "202002L",
  "23": "202302L",
};

const IMPLIED: Record<string, string> = {
  dc: "__CUDACC_RDC__",
  "rdc=true": "__CUDACC_RDC__",
  G: "__CUDACC_DEBUG__",
  "extended-lambda": "__CUDACC_EXTENDED_LAMBDA__",
  "expt-extended-lambda": "__CUDACC_EXTENDED_LAMBDA__",
  "expt-relaxed-constexpr": "__CUDACC_RELAXED_CONSTEXPR__",
  "default-stream=per-thread": "CUDA_API_PER_THREAD_DEFAULT_STREAM=1",
};

/** `-isystem` is left out: findings in a library's headers are not the user's to mend. */
export function compilationOf(
  options: readonly CompilerOption[],
  directory: string,
  responseFiles: readonly string[],
): Compilation {
  const valuesOf = (...names: string[]): string[] =>
    options.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  const defines = new Map<string, string>();
  for (const { name, value } of options) {
    if (name === "D") defines.set(macroNameOf(value), value);
    else if (name === "U") defines.delete(value);
  }
  const standard = CPLUSPLUS[/\+\+(\d\d)$/.exec(valuesOf("std").at(-1) ?? "")?.[1] ?? ""];
  const architectures = valuesOf("arch", "gencode").flatMap(
    (value) => /(?:^|arch=)(?:sm|compute|lto)_(\d+[af]?)/.exec(value)?.[1] ?? [],
  );
  return {
    includePaths: valuesOf("I").map((folder) => absolutePath(directory, folder.replaceAll('"', ""))),
    defines: [...defines.values()],
    impliedDefines: [
      ...options.flatMap(({ name, value }) => IMPLIED[value ? `${name}=${value}` : name] ?? []),
      ...(standard ? [`__cplusplus=${standard}`] : []),
    ],
    directory,
    responseFiles,
    preIncludes: valuesOf("include"),
    architectures: [...new Set(architectures)].sort((a, b) => parseInt(a) - parseInt(b) || a.length - b.length),
    isCuda: /^cu(?:da)?$/.test(valuesOf("x").at(-1) ?? ""),
  };
}

export function macroNameOf(define: string): string {
  return define.split(/[=(]/)[0]!;
}

/** What nvcc defines while it compiles for `architecture`, which is one of `all`. */
export function architectureDefines(architecture: string, all: readonly string[]): string[] {
  const numberOf = (name: string): number => parseInt(name) * 10;
  const number = numberOf(architecture);
  const isSpecific = architecture.endsWith("a");
  return [
    `__CUDA_ARCH__=${number}`,
    `__CUDA_ARCH_LIST__=${[...new Set(all.map(numberOf))].join(",")}`,
    ...(isSpecific ? [`__CUDA_ARCH_FEAT_SM${number / 10}_ALL`, `__CUDA_ARCH_SPECIFIC__=${number}`] : []),
    ...(isSpecific || architecture.endsWith("f") ? [`__CUDA_ARCH_FAMILY_SPECIFIC__=${number}`] : []),
  ];
}
