import { lexUncached } from "./lexer";
import type { Token } from "./token";

export interface Macro {
  readonly name: string;
  /** Absent for an object-like macro. The last one takes the remaining arguments if `isVariadic`. */
  readonly parameters?: readonly string[];
  readonly isVariadic: boolean;
  readonly body: readonly Token[];
}

/** One pass stands for both of nvcc's: a recent toolkit, compiling C++17 for compute capability 9.0. */
const PREDEFINED: Readonly<Record<string, string>> = {
  __CUDACC__: "1",
  __NVCC__: "1",
  __cplusplus: "201703L",
  __CUDA_ARCH__: "900",
  __CUDACC_VER_MAJOR__: "13",
  __CUDACC_VER_MINOR__: "0",
  CUDART_VERSION: "13000",
  CUDA_VERSION: "13000",
  // The expander supplies the values of these two.
  __LINE__: "",
  __FILE__: "",
  "_Pragma(text)": "",
  "__pragma(...)": "",
};

/** Reads what follows `#define`. */
export function readDefinition(line: readonly Token[]): Macro | undefined {
  const [name, next] = line;
  if (name?.kind !== "name") return undefined;
  if (next?.text !== "(" || next.hasSpaceBefore) return { name: name.text, isVariadic: false, body: line.slice(1) };
  const close = line.findIndex((token) => token.text === ")");
  if (close < 0) return undefined;
  const parameters = line.slice(2, close).flatMap((token) => (token.kind === "name" ? [token.text] : []));
  const isVariadic = line[close - 1]!.text === "...";
  if (isVariadic && line[close - 2]!.kind !== "name") parameters.push("__VA_ARGS__");
  return { name: name.text, parameters, isVariadic, body: line.slice(close + 1) };
}

/** The macros that `-D NAME=VALUE` flags would define. */
export function macrosFromFlags(defines: Readonly<Record<string, string>>): Macro[] {
  return Object.entries(defines).flatMap(([name, value]) => {
    return readDefinition(lexUncached({ path: "", text: `${name} ${value}` }).tokens) ?? [];
  });
}

export const PREDEFINED_MACROS: ReadonlyMap<string, Macro> = new Map(
  macrosFromFlags(PREDEFINED).map((macro) => [macro.name, macro]),
);
