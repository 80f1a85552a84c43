// Sizes in bytes that do not fit what they measure.
import type { Span } from "../../syntax/ir";
import { OVERFLOWED } from "../values/basis";
import { Evaluation } from "../values/evaluation";
import { apply, constantOf, type Scalar } from "../values/scalar";

import { variablesOf, type Operand, type Variable } from "../values/term";
import { elementOf, LONG, sizeOf, typeName, VOID, type Type } from "../values/types";
import type { Derivation, NumberValue, Value } from "../values/value";
import { onlyTarget, type Buffer } from "./buffers";
import { isPossible, modelFor } from "./evidence";
import type { SizeProblem } from "./faults";
import type { HostMachine } from "./machine";

type SizeOf = Extract<Derivation, { kind: "sizeof" }>;

/** What a pointer has room for. */
export interface Room {
  readonly name: string;
  readonly element: Type;
  readonly bytes?: Scalar;
  readonly buffer?: Buffer;
}

const MAX_DERIVATION_DEPTH = 12;
/** A `std::vector` itself is three pointers. */
const VECTOR_OBJECT_BYTES = 24;

export function hasSizeOf({ derivation }: NumberValue, depth = 0): boolean {
  if (!derivation) return false;
  return (
    derivation.kind === "sizeof" ||
    depth > MAX_DERIVATION_DEPTH ||
    hasSizeOf(derivation.left, depth + 1) ||
    hasSizeOf(derivation.right, depth + 1)
  );
}

function factorsOf(value: NumberValue, depth = 0): NumberValue[] {
  const { derivation } = value;
  const isProduct = derivation?.kind === "operation" && derivation.operator === "*" && depth < MAX_DERIVATION_DEPTH;
  return isProduct ? [derivation.left, derivation.right].flatMap((factor) => factorsOf(factor, depth + 1)) : [value];
}

/** The one `sizeof` in a product. */
function unitOf(size: NumberValue): SizeOf | undefined {
  const [measure, ...others] = factorsOf(size).filter((factor) => hasSizeOf(factor));
  return others.length === 0 && measure?.derivation?.kind === "sizeof" ? measure.derivation : undefined;
}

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
  const size = buffer.allocation?.size?.scalar ?? buffer.declaredBytes;
  const declared = exact.type.to === VOID ? buffer.element : exact.type.to;
  return {
    name: buffer.name,
    element: elementOf(declared),
    bytes: size === undefined ? undefined : apply("-", LONG, size, exact.offset),
    buffer,
  };
}

/** Both amounts under one choice of the values that they share. Undefined if they do not rest on the same ones. */
function sample(m: HostMachine, a: Scalar, b: Scalar): [number, number] | undefined {
  const [ofA, ofB] = [a, b].map((scalar) =>
    variablesOf(scalar as Operand).filter(({ freedom }) => freedom !== "status"),
  ) as [Variable[], Variable[]];
  if (ofA.length !== ofB.length || ofA.some((variable) => !ofB.includes(variable))) return undefined;
  if (ofA.filter(({ freedom }) => freedom === "opaque").length > 1) return undefined;
  const choose = (variable: Variable): number =>
    ofA.includes(variable) && variable.freedom !== "count" ? 1024 : Number(variable.freedom === "count");
  const model = modelFor(m, [], (variable) => [choose(variable), 0, 1]);
  const evaluation = model && new Evaluation(model, choose);
  return evaluation && [evaluation.of(a as Operand) as number, evaluation.of(b as Operand) as number];
}

function unitProblem(size: NumberValue, rooms: readonly Room[]): SizeProblem | undefined {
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
    const isSized = sizeOf(element) > 1 || element.kind === "number";
    const isWholeBuffer = factors.length === 1 && rooms.every(({ bytes }) => bytes !== 8);
    return isSized && (sizeOf(element) !== 8 || isWholeBuffer) ? { kind: "pointer", ...facts } : undefined;
  }
  if (element.kind !== "number" || element.size === 1) return undefined;
  if (measured.kind === "foreign" && measured.name === "vector" && factors.length === 1)
    return { kind: "type", ...facts, measuredSize: VECTOR_OBJECT_BYTES };
  if (measured.kind !== "number" || measured.size === 1) return undefined;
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

function report(
  m: HostMachine,
  span: Span,
  name: string,
  size: NumberValue,
  problem: SizeProblem,
  isOnlyWaste = false,
): void {
  if (isPossible(m, 1))
    m.report({ kind: "wrong-size", span, name, problem, isOwn: constantOf(size.scalar) !== undefined, isOnlyWaste });
}

function countProblem(element: Type): SizeProblem {
  return { kind: "count", element: typeName(element), elementSize: sizeOf(element) };
}

export function checkAllocationSize(m: HostMachine, room: Room, size: NumberValue, span: Span): void {
  const overflow = size.basis & OVERFLOWED ? m.lastOverflow : undefined;
  if (overflow && isPossible(m, 1))
    m.report({
      kind: "size-overflow",
      span: overflow.span,
      type: overflow.value.type.name,
      wanted: overflow.value.scalar as number,
    });
  const problem = unitProblem(size, [room]);
  if (!problem) return;
  const isOnlyWaste = "measured" in problem && problem.measuredSize > problem.elementSize && factorsOf(size).length > 1;
  report(m, span, room.name, size, problem, isOnlyWaste && problem.kind === "type");
}

/** A buffer that was allocated by its count shows up when bytes for that count pass through it. */
function checkCounted(m: HostMachine, { buffer, element, name }: Room, bytes: Scalar): boolean {
  const { size, sizeSpan } = buffer?.allocation ?? {};
  if (!size || !sizeSpan || hasSizeOf(size) || !(sizeOf(element) > 1)) return false;
  const amounts = sample(m, size.scalar, bytes);
  const isCount = amounts !== undefined && amounts[0] > 0 && amounts[0] * sizeOf(element) === amounts[1];
  if (isCount) report(m, sizeSpan, name, size, countProblem(element));
  return isCount;
}

/** For a copy or a fill of `size` bytes at each of the pointers. */
export function checkTransferSize(m: HostMachine, pointers: readonly Value[], size: NumberValue, span: Span): void {
  const rooms = pointers.flatMap((pointer) => roomOf(pointer) ?? []);
  const whole = hasSizeOf(size)
    ? undefined
    : rooms.find((room) => {
        const amounts =
          room.bytes !== undefined && sizeOf(room.element) > 1 ? sample(m, size.scalar, room.bytes) : undefined;
        return amounts && amounts[0] > 0 && amounts[0] * sizeOf(room.element) === amounts[1];
      });
  if (whole) {
    for (const room of rooms) checkCounted(m, room, whole.bytes!);
    return report(m, span, whole.name, size, countProblem(whole.element));
  }
  if (rooms.some((room) => checkCounted(m, room, size.scalar))) return;
  const problem = rooms.length === pointers.length ? unitProblem(size, rooms) : undefined;
  if (problem) return report(m, span, rooms[0]!.name, size, problem);
  for (const { bytes: room, name, buffer } of rooms) {
    const [bytes, capacity] = (room !== undefined && sample(m, size.scalar, room)) || [0, 0];
    if (bytes > capacity && capacity >= 0)
      return report(m, span, name, size, { kind: "too-large", bytes, capacity, allocation: buffer?.allocation?.span });
  }
}
