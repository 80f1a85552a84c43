// Places are what expressions name before they are read: variables, memory, and temporaries.
import type { Span } from "../../syntax/ir";
import { UNSIZED } from "../values/basis";
import { apply, constantOf } from "../values/scalar";
import { INT, LONG, pointerTo, sizeOf, typeKey, UNKNOWN_TYPE, VOID, type Type } from "../values/types";
import {
  aggregateFrom,
  alternativesOf,
  numberValue,
  partOf,
  pointerValue,
  valueFrom,
  variablePlace,
  withPart,
  type AddressValue,
  type Aggregate,
  type NumberValue,
  type PointerValue,
  type Step,
  type Value,
  type VariablePlace,
} from "../values/value";
import { asPointer, convert, widened } from "./conversions";
import type { Machine } from "./machine";

/** The index into one row of an array that has several. */
export interface Subscript {
  readonly index: NumberValue;
  readonly length: number;
}

export interface MemoryPlace {
  readonly kind: "memory";
  readonly subscript?: Subscript;
  /** It is a row of an array. */
  readonly isRow?: boolean;
  readonly pointer: PointerValue;
  readonly type: Type;
  readonly span: Span;
}

export interface Temporary {
  readonly kind: "temporary";
  readonly value: Value;
  readonly type: Type;
}

export type Place = VariablePlace | MemoryPlace | Temporary;

/** Stands in for the size of a type from a header that was not read. Addresses that use it are marked. */
const ASSUMED_SIZE = 4;
const MAX_TRACKED_ELEMENTS = 64;
const ZERO = numberValue(INT, 0);

export function temporary(value: Value): Temporary {
  return { kind: "temporary", value, type: value.type };
}

export function memoryPlace(
  pointer: PointerValue,
  type: Type,
  span: Span,
  subscript?: Subscript,
  isRow = false,
): MemoryPlace {
  return { kind: "memory", pointer, type, span, subscript, isRow };
}

export function strideOf(type: Type): number {
  return type.kind === "array" ? type.length * strideOf(type.of) : sizeOf(type) || ASSUMED_SIZE;
}

function keyOf({ key }: Step): string | undefined {
  return typeof key === "string" ? key : constantOf(key.scalar)?.toString();
}

function asAggregate(m: Machine, value: Value | undefined, type: Type): Aggregate {
  if (value?.kind === "aggregate") return value;
  if (value) m.lose?.(value);
  return aggregateFrom(m.unknown, type);
}

function partAt(m: Machine, whole: Value, step: Step): Value {
  const key = keyOf(step);
  if (key !== undefined) return partOf(asAggregate(m, whole, whole.type), key, step.type);
  return m.anyElement?.(whole, step.type) ?? valueFrom(m.unknown, step.type);
}

/** A variable's value as it is stored; an array stays an array. */
export function contentsOf(m: Machine, place: VariablePlace): Value {
  let value = place.cell.owner === m.identity ? m.state.get(place.cell) : undefined;
  if (!value || place.isPunned) return valueFrom(m.unknown, place.type);
  for (const step of place.steps) value = partAt(m, value, step);
  return value;
}

export function read(m: Machine, place: Place): Value {
  if (place.kind === "temporary") return place.value;
  if (place.type.kind === "array") return addressOf(m, firstElement(place, place.type.of));
  if (place.kind === "memory") return m.load(place);
  m.onRead?.(place);
  return contentsOf(m, place);
}

function firstElement(array: VariablePlace | MemoryPlace, type: Type): Place {
  return array.kind === "memory" ? memoryPlace(array.pointer, type, array.span) : inside(array, { key: ZERO, type });
}

function inside({ cell, steps, isPunned, origin }: VariablePlace, step: Step): VariablePlace {
  return variablePlace(cell, steps.length === 0 ? [step] : [...steps, step], step.type, isPunned, origin);
}

function replaced(m: Machine, whole: Value | undefined, type: Type, steps: readonly Step[], value: Value): Value {
  if (steps.length === 0) return value;
  const step = steps[0]!;
  const inner = steps.slice(1);
  const aggregate = asAggregate(m, whole, type);
  const key = keyOf(step);
  if (key === undefined || aggregate.parts.size > MAX_TRACKED_ELEMENTS) {
    m.lose?.(aggregate);
    m.lose?.(value);
    return aggregateFrom(m.unknown, type);
  }
  const part = inner.length > 0 ? partOf(aggregate, key, step.type) : undefined;
  return withPart(aggregate, key, replaced(m, part, step.type, inner, value));
}

export function write(m: Machine, place: Place, value: Value): void {
  if (place.kind === "memory") return m.store(place, value);
  // It may be a proxy, which passes the value on.
  if (place.kind === "temporary" && m.side === "device") m.lose?.(place.value);
  if (place.kind === "temporary" || place.cell.owner !== m.identity) return m.lose?.(value);
  if (place.isPunned) {
    m.lose?.(value);
    // Kernels go through a pointer to one field to fill its neighbours too.
    const isField = m.side === "device" && typeof place.steps.at(-1)?.key === "string";
    return forget(m, isField ? variablePlace(place.cell, place.steps.slice(0, -1), place.type) : place);
  }
  m.onWrite?.(place, value);
  m.state.set(place.cell, replaced(m, m.state.get(place.cell), place.cell.type, place.steps, value));
}

export function assign(m: Machine, place: Place, value: Value): void {
  write(m, place, convert(m, value, place.type));
}

/** The variable or field that holds the place: the whole array, for an element. */
export function containerOf({ cell, steps }: VariablePlace): VariablePlace {
  const kept = steps.slice(0, steps.findLastIndex(({ key }) => typeof key === "string") + 1);
  return variablePlace(cell, kept, kept.at(-1)?.type ?? cell.type);
}

export function forget(m: Machine, place: VariablePlace, source = m.unknown): void {
  const whole = containerOf(place);
  const before = contentsOf(m, whole);
  m.lose?.(before);
  write(m, whole, valueFrom(source, whole.type.kind === "foreign" ? before.type : whole.type, whole.cell.name));
}

export function addressOf(m: Machine, place: Place): Value {
  switch (place.kind) {
    case "memory": {
      const { type, memory, offset, basis, label } = place.pointer;
      return pointerValue(pointerTo(place.type, type.isVolatile), memory, offset, basis, label);
    }
    case "variable":
      if (place.origin && place.steps.length === 0) return place.origin;
      return { kind: "address", type: pointerTo(place.type), place };
    case "temporary":
      return place.value.kind === "function" ? place.value : addressOf(m, m.newLocal("", place.type, place.value));
  }
}

function isViewOf(view: Type, actual: Type): boolean {
  if (view === actual || view.kind === "foreign" || actual.kind === "foreign") return true;
  if (view.kind === "pointer" && actual.kind === "pointer") return true;
  if (actual.kind === "record" && actual.bases.some((base) => isViewOf(view, base))) return true;
  return typeKey(view) === typeKey(actual);
}

export function dereference(m: Machine, value: Value, span: Span): Place {
  const pointer = asPointer(m, value);
  if (pointer.kind === "pointer") {
    return m.placeAt?.(pointer, span) ?? memoryPlace(pointer, pointer.type.to, span);
  }
  if (pointer.kind === "address") {
    const { place, type } = pointer;
    return isViewOf(type.to, place.type) ? place : { ...place, type: type.to, isPunned: true };
  }
  const targets = alternativesOf(pointer)?.filter(({ value }) => value.kind !== "pointer" || value.memory);
  if (pointer.kind === "either" && targets?.length === 1) return dereference(m, targets[0]!.value, span);
  const type = pointer.type.kind === "pointer" ? pointer.type.to : UNKNOWN_TYPE;
  // The pointers in whichever struct it is may now be freed or replaced unseen.
  if (type.kind === "record" || type.kind === "pointer") m.lose?.(pointer);
  return temporary(valueFrom(m.unknown, type));
}

function movedAddress(address: AddressValue, by: NumberValue): AddressValue {
  const { place, type } = address;
  const last = place.steps.at(-1);
  if (by.scalar === 0) return address;
  if (!last || typeof last.key === "string" || type.to === VOID || !isViewOf(type.to, place.type)) {
    return { ...address, place: { ...place, isPunned: true } };
  }
  const key = numberValue(LONG, apply("+", LONG, last.key.scalar, by.scalar), last.key.basis | by.basis);
  return { ...address, place: { ...place, steps: [...place.steps.slice(0, -1), { key, type: last.type }] } };
}

/** `pointer + by`. */
export function moved(m: Machine, pointer: Value, by: NumberValue, span: Span): Value {
  switch (pointer.kind) {
    case "pointer": {
      m.onMove?.(pointer, by, span);
      const count = widened(m, by, span, true);
      const bytes = apply("*", LONG, count.scalar, strideOf(pointer.type.to));
      const isUnsized = count.scalar !== 0 && Number.isNaN(sizeOf(pointer.type.to));
      const basis = pointer.basis | count.basis | (isUnsized ? UNSIZED : 0);
      return pointerValue(pointer.type, pointer.memory, apply("+", LONG, pointer.offset, bytes), basis, pointer.label);
    }
    case "address":
      return movedAddress(pointer, by);
    case "either":
      return { ...pointer, then: moved(m, pointer.then, by, span), otherwise: moved(m, pointer.otherwise, by, span) };
    default:
      return valueFrom(m.unknown, pointer.type);
  }
}

export function elementAt(m: Machine, base: Place, index: NumberValue, span: Span): Place {
  if (base.type.kind === "array" && base.kind !== "memory") {
    const step: Step = { key: index, type: base.type.of };
    if (base.kind === "temporary") return temporary(partAt(m, base.value, step));
    m.onIndex?.(base, index, span);
    return inside(base, step);
  }
  const element = dereference(m, moved(m, asPointer(m, read(m, base)), index, span), span);
  if (base.kind !== "memory" || base.type.kind !== "array" || element.kind !== "memory") return element;
  // Code that means to walk a table as if it were flat does so from row 0.
  const isRow = element.type.kind === "array" && (index.scalar !== 0 || index.basis !== 0);
  const subscript = base.isRow ? { index, length: base.type.length } : undefined;
  return isRow || subscript ? memoryPlace(element.pointer, element.type, span, subscript, isRow) : element;
}

export function fieldOf(m: Machine, base: Place, name: string, span: Span): Place {
  const field = base.type.kind === "record" ? base.type.fields.get(name) : undefined;
  const step: Step = { key: name, type: field?.type ?? UNKNOWN_TYPE };
  switch (base.kind) {
    case "temporary":
      return temporary(partAt(m, base.value, step));
    case "variable": {
      const isUnion = base.type.kind === "record" && base.type.definition?.declaration.isUnion;
      return isUnion || base.isPunned
        ? variablePlace(base.cell, base.steps, step.type, true, base.origin)
        : inside(base, step);
    }
    case "memory": {
      const { type, memory, offset, basis, label } = base.pointer;
      const pointer = pointerValue(type, memory, apply("+", LONG, offset, field?.offset ?? NaN), basis, label);
      return memoryPlace(pointer, step.type, span);
    }
  }
}
