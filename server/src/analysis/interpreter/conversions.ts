import type { Span } from "../../syntax/ir";
import { overflows, wrap } from "../values/arithmetic";
import { OVERFLOWED } from "../values/basis";
import { garbageIn } from "../values/garbage";
import { isLanes, isSmall } from "../values/lanes";
import { apply, select } from "../values/scalar";
import {
  BOOL,
  DIM3,
  INT,
  LONG,
  pointerTo,
  UNKNOWN_TYPE,
  UNSIGNED,
  type NumberType,
  type PointerType,
  type Type,
} from "../values/types";
import {
  aggregateFrom,
  NULL,
  numberValue,
  partOf,
  pointerValue,
  valueFrom,
  ZEROS,
  type Aggregate,
  type NumberValue,
  type PointerValue,
  type Value,
} from "../values/value";
import type { Machine } from "./machine";
import { convertByOperator, fromList, LIST } from "./objects";

const ANY_POINTER = pointerTo(UNKNOWN_TYPE);

/** Code tests an address's low bits to choose a kernel with vector loads. */
export function addressIn(m: Machine, { memory, offset, basis }: PointerValue): NumberValue {
  return memory?.address
    ? numberValue(LONG, apply("+", LONG, memory.address, offset), basis)
    : m.unknown.number(INT, "");
}

export function asNumber(m: Machine, value: Value): NumberValue {
  switch (value.kind) {
    case "number":
      return value;
    case "aggregate":
      return asNumber(m, partOf(value, "#number", INT));
    case "either": {
      const [a, b] = [asNumber(m, value.then), asNumber(m, value.otherwise)];
      return numberValue(a.type, select(value.when, a.scalar, b.scalar));
    }
    default:
      m.lose?.(value);
      return value.kind === "pointer" ? addressIn(m, value) : m.unknown.number(INT, "");
  }
}

export function asPointer(m: Machine, value: Value, type: PointerType = ANY_POINTER): Value {
  if (value.kind === "number") return value.scalar === 0 ? NULL : m.unknown.pointer(type, "");
  if (value.kind !== "aggregate") return value;
  const element = value.type.kind === "foreign" ? value.type.element : undefined;
  return convertByOperator(m, value) ?? partOf(value, "#pointer", element ? pointerTo(element) : type);
}

/** A value as a condition. */
export function truthOf(m: Machine, value: Value): NumberValue {
  switch (value.kind) {
    case "number":
      if (value.type === BOOL) return value;
      return numberValue(BOOL, apply("!=", value.type, value.scalar, 0), value.basis, garbageIn(value));
    case "pointer":
      return numberValue(BOOL, value.memory?.exists ?? 0);
    case "address":
    case "function":
      return numberValue(BOOL, 1);
    case "aggregate":
      return truthOf(m, value.parts.get("#pointer") ?? asNumber(m, value));
    case "either":
      return numberValue(BOOL, select(value.when, truthOf(m, value.then).scalar, truthOf(m, value.otherwise).scalar));
  }
}

/** A narrow integer about to be used as 64 bits, which is where an overflow does its harm. */
export function widened(m: Machine, value: NumberValue, span?: Span, isIndex = false): NumberValue {
  const { scalar, type } = value;
  if (type.size === 8 || type.isFloat) return value;
  if (
    type.size === 4 &&
    (typeof scalar === "number" ? scalar >= 0 && scalar < 2 ** 31 : isLanes(scalar) && isSmall(scalar))
  )
    return value;
  let { basis } = value;
  if (typeof scalar === "number" || isLanes(scalar)) {
    let least = 0;
    let greatest = 0;
    for (const lane of typeof scalar === "number" ? [scalar] : scalar) {
      if (lane < least) least = lane;
      else if (lane > greatest) greatest = lane;
    }
    if (overflows(greatest, type)) {
      if (span) m.onOverflow?.(value, span);
      basis |= OVERFLOWED;
    } else if (isIndex || wrap(least, type) === least) {
      // An unsigned index just below zero is left there: [-1] tells the reader more than [4294967295].
      return value;
    }
  }
  return numberValue(type, apply("wrap", type, scalar), basis, value.derivation);
}

export function convertNumber(m: Machine, value: NumberValue, type: NumberType, span?: Span): NumberValue {
  if (value.type === type) return value;
  if (type === BOOL) return truthOf(m, value);
  let { scalar, basis } = value;
  if (value.type.isFloat && !type.isFloat) scalar = apply("trunc", value.type, scalar);
  else if (value.type.size === 4 && (type.isFloat || type.size === 8)) ({ scalar, basis } = widened(m, value, span));
  if (!type.isFloat && type.size < 4 && value.type !== BOOL) scalar = apply("wrap", type, scalar);
  return numberValue(type, scalar, basis, value.derivation);
}

export function dim3From(m: Machine, extents: readonly Value[]): Aggregate {
  const along = (axis: number): Value => convert(m, extents[axis] ?? numberValue(UNSIGNED, 1), UNSIGNED);
  return aggregateFrom(ZEROS, DIM3, "", new Map(["x", "y", "z"].map((name, axis) => [name, along(axis)])));
}

function convertPointer(m: Machine, value: Value, type: PointerType): Value {
  const pointer = asPointer(m, value, type);
  if (pointer.kind === "pointer")
    return pointerValue(type, pointer.memory, pointer.offset, pointer.basis, pointer.label);
  if (pointer.kind === "address") return { kind: "address", type, place: pointer.place };
  if (pointer.kind !== "either") return pointer.kind === "function" ? pointer : m.unknown.pointer(type, "");
  return { ...pointer, type, then: convert(m, pointer.then, type), otherwise: convert(m, pointer.otherwise, type) };
}

export function convert(m: Machine, value: Value, type: Type, span?: Span): Value {
  if (value.type === type) return value;
  if (value.kind === "aggregate" && value.type === LIST) return fromList(m, value, type);
  switch (type.kind) {
    case "number":
      return type === BOOL ? truthOf(m, value) : convertNumber(m, asNumber(m, value), type, span);
    case "pointer":
      return convertPointer(m, value, type);
    case "foreign":
      return m.convertForeign?.(value, type, span) ?? value;
    case "array":
    case "record":
      if (type === DIM3 && value.kind === "number") return dim3From(m, [value]);
      if (value.kind === "aggregate") return { kind: "aggregate", type, parts: value.parts, rest: value.rest };
      m.lose?.(value);
      return valueFrom(m.unknown, type);
  }
}
