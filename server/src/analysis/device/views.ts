// Objects that are indexed once for each dimension of their array, as PyTorch's accessors are.
import { asNumber } from "../interpreter/conversions";
import type { ForeignCall, Machine } from "../interpreter/machine";
import { read, type Place } from "../interpreter/places";
import { NOT_OWN } from "../values/basis";
import { apply, constantOf } from "../values/scalar";
import { elementOf, FLOAT, INT, LONG, pointerTo, type Type } from "../values/types";
import {
  aggregateFrom,
  numberValue,
  partOf,
  pointerValue,
  valueFrom,
  type Aggregate,
  type NumberValue,
  type Value,
} from "../values/value";
import { UNIFORM_DATA } from "./unknowns";

const VIEW_TYPE = /TensorAccessor(32|64)?$/;
const METHODS: ReadonlySet<string> = new Set(["size", "stride", "data"]);
const MAX_RANK = 8;

/** The part of a view that holds the length of one dimension. */
export function sidePart(dimension: number): string {
  return `#side ${dimension}`;
}

function isView(type: Type): boolean {
  return type.kind === "foreign" && VIEW_TYPE.test(type.name);
}

function sidesOf(view: Aggregate, type: Type): NumberValue[] {
  const rank = (type.kind === "foreign" && type.length! <= MAX_RANK && type.length) || 0;
  const side = type.kind === "foreign" && type.name.endsWith("64") ? LONG : INT;
  return Array.from({ length: rank }, (_, dimension) => partOf(view, sidePart(dimension), side) as NumberValue);
}

/** Makes its pointer one to rows, so that it is indexed like an array of arrays. The rows are taken to be dense. */
export function asView(value: Value, type: Type): Value {
  if (type.kind !== "foreign" || value.kind !== "aggregate" || !isView(type)) return value;
  const sides = sidesOf(value, type);
  const pointer = partOf(value, "#pointer", pointerTo(type.element?.kind === "number" ? type.element : FLOAT));
  if (pointer.kind !== "pointer" || sides.length === 0) return aggregateFrom(UNIFORM_DATA, type);
  const inner = sides.slice(1);
  const row = inner.reduceRight(
    (of: Type, { scalar }): Type => ({ kind: "array", of, length: constantOf(scalar) ?? NaN }),
    elementOf(pointer.type.to),
  );
  const basis = inner.reduce((all, side) => all | side.basis, pointer.basis);
  const label = pointer.label?.replace(".#pointer", "");
  const parts = new Map<string, Value>(sides.map((side, dimension) => [sidePart(dimension), side]));
  parts.set("#pointer", pointerValue(pointerTo(row), pointer.memory, pointer.offset, basis, label));
  return aggregateFrom(UNIFORM_DATA, type, "", parts);
}

/** The sides of a view, or of one of its rows. Empty where the row has become a plain pointer. */
function sidesAt(receiver: Place, object: Value): NumberValue[] {
  if (object.kind === "aggregate") return sidesOf(object, object.type);
  const sides: NumberValue[] = [];
  for (let { type } = receiver; type.kind === "array"; type = type.of)
    sides.push(numberValue(INT, type.length, object.kind === "pointer" ? object.basis & NOT_OWN : 0));
  return sides;
}

function times(a: NumberValue, b: NumberValue): NumberValue {
  return numberValue(b.type, apply("*", b.type, a.scalar, b.scalar), a.basis | b.basis);
}

export function callViewMethod(m: Machine, call: Pick<ForeignCall, "name" | "receiver" | "args">): Value | undefined {
  const { name, receiver, args } = call;
  if (!receiver || !METHODS.has(name) || (receiver.kind === "memory" && receiver.type.kind !== "array"))
    return undefined;
  const object = read(m, receiver);
  const pointer = object.kind === "aggregate" && isView(object.type) ? object.parts.get("#pointer") : object;
  if (pointer?.kind !== "pointer") return undefined;
  if (name === "data") return { ...pointer, type: pointerTo(elementOf(pointer.type.to)) };
  const sides = sidesAt(receiver, object);
  const dimension = (args[0] && constantOf(asNumber(m, read(m, args[0])).scalar)) ?? NaN;
  if (!sides[dimension]) return valueFrom(UNIFORM_DATA, INT);
  return name === "size" ? sides[dimension] : sides.slice(dimension + 1).reduce(times, numberValue(INT, 1));
}
