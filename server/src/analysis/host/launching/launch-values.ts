// A launch as the host wrote it, before any values are chosen.
import type { Span } from "../../../syntax/ir";
import { asNumber } from "../../interpreter/conversions";
import type { Machine } from "../../interpreter/machine";
import type { TemplateValue } from "../../interpreter/scope";
import { AXIS_NAMES } from "../../values/basis";
import type { Scalar } from "../../values/scalar";
import { UNSIGNED } from "../../values/types";
import { partOf, type Aggregate, type NumberValue, type Value } from "../../values/value";
import { buffersIn } from "../buffers";

export interface LaunchValues {
  /** The condition under which this kernel is the one launched. */
  readonly when: Scalar;
  readonly templateArguments: readonly TemplateValue[];
  readonly grid: Value;
  readonly block: Value;
  readonly sharedBytes?: NumberValue;
  readonly args: readonly Value[];
  readonly argSpans: readonly Span[];
  readonly span: Span;
  readonly constants: readonly (readonly [name: string, value: Value])[];
}

/** The integers in a launch. */
export interface Parts {
  readonly grid: readonly NumberValue[];
  readonly block: readonly NumberValue[];
  /** Those that the kernel is given. */
  readonly numbers: readonly NumberValue[];
  /** Of the buffers that it is given. */
  readonly sizes: readonly NumberValue[];
}

const MAX_STRUCT_DEPTH = 2;

export function fieldsOf(value: Aggregate, depth: number): [string, Value][] {
  if (depth > MAX_STRUCT_DEPTH) return [];
  if (value.type.kind !== "record") return [...value.parts];
  return [...value.type.fields].map(([name, { type }]) => [name, partOf(value, name, type)]);
}

function extentsOf(m: Machine, dim3: Value): NumberValue[] {
  if (dim3.kind === "either") return AXIS_NAMES.map(() => m.unknown.number(UNSIGNED, ""));
  return AXIS_NAMES.map((axis) => asNumber(m, partOf(dim3 as Aggregate, axis, UNSIGNED)));
}

function numbersIn(value: Value, depth = 0): NumberValue[] {
  if (value.kind === "number") return value.type.isFloat ? [] : [value];
  return value.kind === "aggregate" ? fieldsOf(value, depth).flatMap(([, part]) => numbersIn(part, depth + 1)) : [];
}

export function partsOf(m: Machine, { grid, block, args, constants }: LaunchValues): Parts {
  const passed = [...args, ...constants.map(([, value]) => value)];
  return {
    grid: extentsOf(m, grid),
    block: extentsOf(m, block),
    numbers: passed.flatMap((value) => numbersIn(value)),
    sizes: passed.flatMap((value) => buffersIn(value)).flatMap(({ size }) => size ?? []),
  };
}
