// Sizes in bytes that do not fit what they measure.
import type { Span } from "../../syntax/ir";
import { OVERFLOWED } from "../values/basis";
import { apply, constantOf, type Scalar } from "../values/scalar";
import { variablesOf, type Operand } from "../values/term";
import { elementOf, LONG, sizeOf, typeName, VOID, type Type } from "../values/types";
import { numberValue, type NumberValue, type Value } from "../values/value";
import { onlyTarget, type Buffer, type SizeArgument } from "./buffers";
import { isPossible } from "./evidence";
import type { SizeProblem } from "./faults";
import type { HostMachine } from "./machine";
import { sample, sampleExcess } from "./samples";
import { factorsOf, hasSizeOf, unitOf, unitProblem } from "./units";

/** What a pointer has room for. */
export interface Room {
  readonly name: string;
  readonly element: Type;
  readonly bytes?: Scalar;
  readonly buffer?: Buffer;
}

const BYTE_VALUES = 256;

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
    bytes: size === undefined || exact.offset === 0 ? size : apply("-", LONG, size, exact.offset),
    buffer,
  };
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

/** Whether `count` is the number of elements that `bytes` hold. */
function isCountOf(m: HostMachine, count: NumberValue, bytes: Scalar | undefined, element: Type): boolean {
  if (bytes === undefined || bytes === count.scalar || !(sizeOf(element) > 1) || hasSizeOf(count)) return false;
  const [elements = 0, total] = sample(m, count.scalar, bytes)?.amounts ?? [];
  return elements > 0 && elements * sizeOf(element) === total;
}

/** `4` or `n * 4` for floats, where the 4 is no variable that the buffer was allocated with. */
function spellsOutUnit(size: NumberValue, { element, buffer }: Room): boolean {
  const allocated = buffer?.allocation?.size ? factorsOf(buffer.allocation.size) : [];
  const isVariable = (factor: NumberValue): boolean => allocated.length > 2 && allocated.includes(factor);
  return factorsOf(size).some((factor) => factor.scalar === sizeOf(element) && !isVariable(factor));
}

/** An array, or a buffer that was allocated with a `sizeof`, of just this size shows that it is in bytes. */
function isFilledBy({ bytes, buffer }: Room, size: NumberValue): boolean {
  return bytes === size.scalar && (!buffer?.allocation?.size || hasSizeOf(buffer.allocation.size));
}

/** A buffer that was allocated by its count shows up when bytes for that count pass through it. */
function checkCounted(m: HostMachine, { buffer, element, name }: Room, bytes: Scalar): boolean {
  const { size, sizeSpan } = buffer?.allocation ?? {};
  const isCount = size && sizeSpan && isCountOf(m, size, bytes, element);
  if (isCount) report(m, sizeSpan, name, size, countProblem(element));
  return isCount === true;
}

function checkFits(m: HostMachine, room: Room, kind: "too-large" | "pitch", { size, span }: SizeArgument): boolean {
  const excess = room.bytes === undefined ? undefined : sampleExcess(m, size.scalar, room.bytes);
  if (!excess) return false;
  const { amounts, assumptions } = excess;
  const allocation = room.buffer?.allocation?.span;
  report(m, span, room.name, size, { kind, bytes: amounts[0], capacity: amounts[1], allocation, assumptions });
  return true;
}

/** Whether it is more than 0, and owes nothing to a vector's own length. */
function isSomeBytes({ scalar }: NumberValue): boolean {
  return (
    scalar !== 0 && variablesOf(scalar as Operand).every(({ freedom }) => freedom === "input" || freedom === "count")
  );
}

/** A table that was allocated for pointers to rows, with a size that counts the elements of those rows. */
function isTakenForItsRows({ element, buffer }: Room, size: NumberValue): boolean {
  const allocated = buffer?.residence === "host" ? buffer.allocation?.size : undefined;
  if (element.kind !== "pointer" || element.to.kind !== "number" || !allocated) return false;
  // One factor for the rows, one for the columns and one for the element.
  return unitOf(allocated)?.type.kind === "pointer" && unitOf(size)?.type === element.to && factorsOf(size).length > 2;
}

/** For a copy or a fill of `size` bytes at each of the pointers. */
export function checkTransferSize(m: HostMachine, pointers: readonly Value[], size: NumberValue, span: Span): void {
  const rooms = pointers.flatMap((pointer) => roomOf(pointer) ?? []);
  const whole = rooms.some((room) => isFilledBy(room, size))
    ? undefined
    : rooms.find((room) => !spellsOutUnit(size, room) && isCountOf(m, size, room.bytes, room.element));
  if (whole) {
    for (const room of rooms) checkCounted(m, room, whole.bytes!);
    return report(m, span, whole.name, size, countProblem(whole.element));
  }
  if (rooms.some((room) => checkCounted(m, room, size.scalar))) return;
  const problem = rooms.length === pointers.length ? unitProblem(size, rooms) : undefined;
  if (problem) return report(m, span, rooms[0]!.name, size, problem);
  const table = rooms.find((room) => isTakenForItsRows(room, size));
  if (table) return report(m, span, table.name, size, { kind: "table" });
  const empty = rooms.find(({ buffer }) => buffer?.isEmpty && !buffer.isLost);
  if (empty && isSomeBytes(size)) return report(m, span, empty.name, size, { kind: "empty" });
  rooms.some((room) => checkFits(m, room, "too-large", { size, span }));
}

/** For a fill of `size` bytes with `value`. */
export function checkFill(m: HostMachine, pointer: Value, value: SizeArgument, { size, span }: SizeArgument): void {
  const room = roomOf(pointer);
  const isByte = ({ scalar }: NumberValue): boolean => constantOf(scalar)! < BYTE_VALUES;
  const isValue = isByte(size) && !hasSizeOf(size) && (size.scalar === 0 || !isByte(value.size));
  const isSize = unitOf(value.size) !== undefined || (value.size.scalar === room?.bytes && size.scalar === 0);
  if (isValue && isSize) report(m, span, room?.name ?? "", size, { kind: "swapped", value: value.span });
  else checkTransferSize(m, [pointer], size, span);
}

/** One end of a copy of rows. */
export interface Rows {
  readonly pointer: Value;
  readonly pitch: NumberValue;
  /** The pitch's argument. */
  readonly span: Span;
}

/** For a copy of `height` rows of `width` bytes. */
export function checkRows(m: HostMachine, ends: readonly Rows[], width: SizeArgument, height: NumberValue): void {
  const rooms = ends.map(({ pointer }) => roomOf(pointer));
  for (const [i, room] of rooms.entries()) {
    if (!room) continue;
    const { name, element } = room;
    const { pitch, span } = ends[i]!;
    const allocated = room.buffer?.allocation?.width;
    if (allocated && isCountOf(m, allocated.size, width.size.scalar, element))
      return report(m, allocated.span, name, allocated.size, countProblem(element));
    // A column of a table is as wide as one element, whatever the length of its rows.
    const isCount =
      !spellsOutUnit(width.size, room) && isCountOf(m, width.size, (allocated?.size ?? pitch).scalar, element);
    if (isCount) return report(m, width.span, name, width.size, countProblem(element));
    const before = apply("*", LONG, pitch.scalar, apply("-", LONG, height.scalar, 1));
    const size = numberValue(LONG, apply("+", LONG, before, width.size.scalar));
    if (!allocated && checkFits(m, room, "pitch", { size, span })) return;
  }
}
