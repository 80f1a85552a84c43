// The type of a tensor's elements, and its device. Both are numbers here, told apart by their types.
import type { Host } from "../../host/host";
import { BOOL, BUILT_IN_TYPES, INT, type ForeignType, type NumberType, type Type } from "../../values/types";
import { aggregateFrom, numberValue, type NumberValue, type Value } from "../../values/value";
import { knownValue } from "./facts";

const SCALAR_TYPE: NumberType = { ...BUILT_IN_TYPES.get("char")!, name: "ScalarType" } as NumberType;
export const DEVICE: NumberType = { ...SCALAR_TYPE, name: "Device" };
export const MEMORY_FORMAT: NumberType = { ...SCALAR_TYPE, name: "MemoryFormat" };
export const [CPU, CUDA] = [0, 1];
export const PRESERVE = 1;

const OPTIONS: ForeignType = { kind: "foreign", name: "TensorOptions" };

/** As `c10::ScalarType` numbers them: its names, its short names, and the element. */
const SCALAR_TYPES: readonly (readonly [code: number, names: string, element: string])[] = [
  [0, "Byte kByte kUInt8 kU8", "uint8_t"],
  [1, "Char kChar kInt8 kI8", "int8_t"],
  [2, "Short kShort kInt16 kI16", "short"],
  [3, "Int kInt kInt32 kI32", "int"],
  [4, "Long kLong kInt64 kI64", "int64_t"],
  [5, "Half kHalf kFloat16 kF16", "half"],
  [6, "Float kFloat kFloat32 kF32", "float"],
  [7, "Double kDouble kFloat64 kF64", "double"],
  [11, "Bool kBool", "bool"],
  [15, "BFloat16 kBFloat16", "__nv_bfloat16"],
  [23, "Float8_e5m2 kFloat8_e5m2", "__nv_fp8_e5m2"],
  [24, "Float8_e4m3fn kFloat8_e4m3fn", "__nv_fp8_e4m3"],
];

function named(names: string, type: NumberType, code: number): [string, () => Value][] {
  return names.split(" ").map((name) => [name, () => numberValue(type, code)]);
}

export const CONSTANTS: Record<string, () => Value> = Object.fromEntries([
  ...SCALAR_TYPES.flatMap(([code, names]) => named(names, SCALAR_TYPE, code)),
  ...named("CPU kCPU", DEVICE, CPU),
  ...named("CUDA kCUDA", DEVICE, CUDA),
  ...named("Contiguous", MEMORY_FORMAT, 0),
  ...named("Preserve", MEMORY_FORMAT, PRESERVE),
]);

export interface Options {
  readonly dtype: NumberValue;
  readonly device: NumberValue;
  readonly isPinned: NumberValue;
}

export const DEFAULT_OPTIONS: Options = {
  dtype: numberValue(SCALAR_TYPE, 6),
  device: numberValue(DEVICE, CPU),
  isPinned: numberValue(BOOL, 0),
};

export function unknownOptions(m: Host, source = m.unknown): Options {
  return { ...DEFAULT_OPTIONS, dtype: source.number(SCALAR_TYPE, ""), device: source.number(DEVICE, "") };
}

export function elementFor(m: Host, { scalar }: NumberValue): Type | undefined {
  const code = knownValue(m, scalar);
  return BUILT_IN_TYPES.get(SCALAR_TYPES.find(([each]) => each === code)?.[2] ?? "");
}

/** `at::Half` and its like have the names of their scalar types. */
export function withKnownSize(type: Type): Type {
  const entry = type.kind === "foreign" && SCALAR_TYPES.find(([, names]) => names.startsWith(`${type.name} `));
  return entry ? BUILT_IN_TYPES.get(entry[2])! : type;
}

/** It holds only what was set. Like the old `type()`, it compares as its type of element. */
export function optionsValue(m: Host, options: Partial<Options>): Value {
  const parts = Object.entries(options).map(([key, value]): [string, Value] => [`#${key}`, value]);
  const set: [string, Value][] = [["#options", numberValue(INT, 1)], ...parts];
  return aggregateFrom(m.unknown, OPTIONS, "", new Map(options.dtype ? [...set, ["#number", options.dtype]] : set));
}

/** What an argument sets. Undefined if it is none of options, a type of element and a device. */
export function optionsIn(value: Value | undefined): Partial<Options> | undefined {
  if (value?.kind === "number")
    return value.type === SCALAR_TYPE ? { dtype: value } : value.type === DEVICE ? { device: value } : undefined;
  if (value?.kind !== "aggregate" || !value.parts.has("#options")) return undefined;
  const set = Object.keys(DEFAULT_OPTIONS).filter((key) => value.parts.has(`#${key}`));
  return Object.fromEntries(set.map((key) => [key, value.parts.get(`#${key}`)]));
}

/** An argument that is not understood may set anything. */
export function optionsFrom(m: Host, base: Options, args: readonly Value[]): Options {
  const settings = args.filter(({ type }) => type !== MEMORY_FORMAT).map((arg) => optionsIn(arg) ?? unknownOptions(m));
  return Object.assign({ ...base }, ...settings) as Options;
}
