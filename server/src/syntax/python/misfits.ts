// CuPy and PyCUDA hand a kernel the bytes that they are given, whatever its parameters' types.
import type { SourceFile } from "../../source/file";
import type { Fragment } from "../../source/offset-map";
import { itemBytesOf } from "./arrays";
import type { Compiler, Quantity, Value } from "./values";

export interface Misfit {
  readonly kind: "scalar" | "items" | "host";
  /** As NumPy names them. */
  readonly given?: string;
  readonly wanted?: string;
}

/** The code for an argument that does not fit its parameter. */
export interface MisfitCode extends Fragment {
  readonly misfit: Misfit & { readonly kernel: string; readonly position: number };
}

const NUMPY_NAMES: ReadonlyMap<string | undefined, string> = new Map([
  ["float", "float32"],
  ["double", "float64"],
  ["int", "int32"],
  ["unsigned", "uint32"],
  ["unsigned int", "uint32"],
  ["long long", "int64"],
  ["size_t", "uint64"],
]);

function passedAs({ dtype, form }: Quantity): string | undefined {
  const definition = form.op === "variable" ? form.variable.definition : undefined;
  return dtype ?? (typeof definition === "object" ? passedAs(definition) : undefined);
}

/** Items of the same size may be meant as bits, and narrow ones as packed. An integer's low bytes are its value. */
export function misfitOf(
  value: Value,
  type: string | undefined,
  isPointer: boolean,
  compiler: Compiler,
): Misfit | undefined {
  const wanted = NUMPY_NAMES.get(type);
  if (isPointer && value.kind === "array" && !value.isAddress) {
    if (value.isNumPy && compiler === "cupy") return { kind: "host" };
    const given = /^(?:float|u?int)(?:32|64)$/.exec(value.type ?? "")?.[0];
    const isPacked = itemBytesOf(given) === 4 && !!wanted?.includes("int");
    const differs = given && wanted && itemBytesOf(given) !== itemBytesOf(wanted);
    return differs && !isPacked ? { kind: "items", given, wanted } : undefined;
  }
  const given = !isPointer && value.kind === "number" && compiler === "cupy" ? passedAs(value) : undefined;
  if (!given || !wanted || given === wanted || (given.includes("int") && wanted !== "float32")) return undefined;
  // Zero has the same bytes in every type.
  return value.kind === "number" && value.value === 0 ? undefined : { kind: "scalar", given, wanted };
}

export function misfitsIn({ origin }: SourceFile): { misfit: MisfitCode["misfit"]; start: number }[] {
  return (origin?.fragments ?? []).flatMap((each, index) =>
    "misfit" in each ? { misfit: (each as MisfitCode).misfit, start: origin!.starts[index]! } : [],
  );
}
