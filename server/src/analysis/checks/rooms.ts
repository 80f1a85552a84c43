// What a pointer has room for, and whether the `sizeof` in a size measures the right type.
import type { Span } from "../../syntax/ir";
import { onlyTarget, type Buffer } from "../host/buffers";
import { factorsOf, unitOf } from "../host/units";
import type { Assumption } from "../summary";
import { apply, constantOf, type Scalar } from "../values/scalar";
import { BOOL, elementOf, LONG, sizeOf, typeKey, typeName, VOID, type Type } from "../values/types";
import type { NumberValue, Value } from "../values/value";

export type SizeProblem =
  | { readonly kind: "count"; readonly element: string; readonly elementSize: number }
  | {
      readonly kind: "pointer" | "type";
      readonly sizeof: Span;
      readonly measured: string;
      readonly measuredSize: number;
      readonly element: string;
      readonly elementSize: number;
    }
  | {
      readonly kind: "too-large" | "pitch" | "row";
      readonly bytes: number;
      readonly capacity: number;
      readonly allocation?: Span;
      readonly assumptions: readonly Assumption[];
    }
  | { readonly kind: "empty" | "table" | "value" }
  | { readonly kind: "swapped"; readonly value: Span };

export interface Room {
  readonly name: string;
  readonly element: Type;
  readonly bytes?: Scalar;
  readonly buffer?: Buffer;
}

/** A `std::vector` itself is three pointers. */
const VECTOR_OBJECT_BYTES = 24;

export function roomOf(pointer: Value): Room | undefined {
  if (pointer.kind === "address") {
    const { cell, steps, isPunned } = pointer.place;
    const isStart = steps.every(({ key }) => typeof key !== "string" && key.scalar === 0);
    return isPunned || !isStart
      ? undefined
      : { name: cell.name, element: elementOf(cell.type), bytes: sizeOf(cell.type) || undefined };
  }
  const target = onlyTarget(pointer);
  if (!target) return undefined;
  const { buffer, pointer: exact } = target;
  const size = buffer.size?.scalar ?? buffer.variable?.bytes;
  const declared = exact.type.to === VOID ? buffer.element : exact.type.to;
  return {
    name: buffer.name,
    element: elementOf(declared),
    bytes: size === undefined || exact.offset === 0 ? size : apply("-", LONG, size, exact.offset),
    buffer,
  };
}

export function unitProblem(size: NumberValue, rooms: readonly Room[]): SizeProblem | undefined {
  const unit = unitOf(size);
  const element = rooms[0]?.element;
  if (!unit || !element || rooms.some((room) => room.element.kind === "pointer")) return undefined;
  const measured = unit.type;
  const factors = factorsOf(size);
  const facts = {
    sizeof: unit.span,
    measured: typeName(measured),
    measuredSize: sizeOf(measured),
    element: typeName(element),
    elementSize: sizeOf(element),
  };
  if (measured.kind === "pointer") {
    const isSized =
      sizeOf(element) > 1 ||
      element.kind === "number" ||
      (element !== VOID && typeKey(measured.to) === typeKey(element) && factors.length > 1);
    const isWholeBuffer = factors.length === 1 && rooms.every(({ bytes }) => bytes !== 8);
    return isSized && (sizeOf(element) !== 8 || isWholeBuffer) ? { kind: "pointer", ...facts } : undefined;
  }
  if (element.kind !== "number" || element.size === 1) return undefined;
  if (measured.kind === "foreign" && measured.name === "vector" && factors.length === 1)
    return { kind: "type", ...facts, measuredSize: VECTOR_OBJECT_BYTES };
  // `sizeof(char)` says that the other factors are bytes already.
  if (measured.kind !== "number" || (measured.size === 1 && measured !== BOOL)) return undefined;
  // `2 * n * sizeof(float)` is a fair way to measure n doubles.
  const isMadeUp =
    factors.length > 2 && factors.some(({ scalar }) => constantOf(scalar)! * measured.size === element.size);
  // So is `n / 2 * sizeof(float)` for n halves.
  const isPacked = factors.some(
    ({ derivation }) =>
      derivation?.kind === "operation" &&
      derivation.operator === "/" &&
      derivation.right.scalar === measured.size / element.size,
  );
  const fitsOneEnd = rooms.some((room) => sizeOf(room.element) === measured.size);
  return isMadeUp || isPacked || fitsOneEnd ? undefined : { kind: "type", ...facts };
}
