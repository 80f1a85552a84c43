// Sizes in bytes that do not fit what they measure.
import type { Span } from "../../syntax/ir";
import type { Buffer, SizeArgument } from "../host/buffers";
import type { CopyEnd, Effect } from "../host/effects";
import { isPossible } from "../host/evidence";
import type { Host } from "../host/host";
import { Marks } from "../host/ledgers";
import { factorsOf, hasSizeOf, unitOf } from "../host/units";
import { OVERFLOWED } from "../values/basis";
import { apply, constantOf, type Scalar } from "../values/scalar";
import { variablesOf, type Operand } from "../values/term";
import { elementOf, LONG, sizeOf, typeName, type Type } from "../values/types";
import { numberValue, type NumberValue } from "../values/value";
import type { Report, Surroundings } from "./check";
import { amountUnder } from "./given";
import { roomOf, unitProblem, type Room, type SizeProblem } from "./rooms";
import { sample, sampleExcess } from "./samples";

export interface WrongSize {
  readonly kind: "wrong-size";
  /** The size argument. */
  readonly span: Span;
  readonly name: string;
  readonly problem: SizeProblem;
  readonly isOwn: boolean;
  /** An allocation that is larger than it need be does no other harm. */
  readonly isOnlyWaste?: boolean;
  /** A buffer of just this size, whose kernels may show that the size is in bytes after all. */
  readonly fitting?: { readonly id: number; readonly bytes: Scalar };
}

export interface SizeOverflow {
  readonly kind: "size-overflow";
  readonly span: Span;
  readonly type: string;
  readonly wanted: number;
}

const BYTE_VALUES = 256;

function countProblem(element: Type): SizeProblem {
  return { kind: "count", element: typeName(element), elementSize: sizeOf(element) };
}

/** Whether `count` is the number of elements that `bytes` hold. */
function isCountOf(m: Host, count: NumberValue, bytes: Scalar | undefined, element: Type): boolean {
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

/** A share of the buffer's own size, such as `total / 4` for one of four chunks, is in bytes as that is. */
function isShareOf({ buffer }: Room, { derivation }: NumberValue): boolean {
  return (
    derivation?.kind === "operation" && derivation.operator === "/" && derivation.left.scalar === buffer?.size?.scalar
  );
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

/** A float, or a whole number whose bytes differ: it was meant for each element. */
function isNoByte({ scalar, type }: NumberValue): boolean {
  if (typeof scalar !== "number" || !scalar) return false;
  return type.isFloat || (scalar >= BYTE_VALUES && !/^(..)\1+$/.test(scalar.toString(16).replace(/^.(..)*$/, "0$&")));
}

function fittingOf({ buffer }: Room, { scalar }: NumberValue): WrongSize["fitting"] {
  return buffer?.size?.scalar === scalar ? { id: buffer.id, bytes: scalar } : undefined;
}

/** A kernel uses the buffer up to its last byte, and none goes further. */
export function isShownInBytes({ fitting }: WrongSize, { trials }: Surroundings): boolean {
  if (!fitting) return false;
  const spare = trials.flatMap((trial) =>
    [...trial.case.buffers].flatMap(([key, { id }]) => {
      const end = id === fitting.id ? trial.run.footprints.get(key)?.touched[1] : undefined;
      return end === undefined ? [] : (amountUnder(trial, fitting.bytes) ?? NaN) - end;
    }),
  );
  return spare.includes(0) && spare.every((bytes) => bytes >= 0);
}

export class Sizes {
  private lastOverflow?: Effect<"overflow">;
  /** The vectors that were made with no size, with their lengths, and those that may have been given one since. */
  private readonly unsized = new Map<Buffer | undefined, Scalar>();
  private readonly reserved = new Map<Buffer | undefined, Scalar>();
  private readonly grown: Marks<Buffer>;

  constructor(
    private readonly m: Host,
    private readonly report: Report<WrongSize | SizeOverflow>,
  ) {
    this.grown = new Marks(m);
  }

  overflow(effect: Effect<"overflow">): void {
    this.lastOverflow = effect;
  }

  overwrite(buffer: Buffer): void {
    if (this.unsized.has(buffer)) this.grown.add(buffer);
  }

  reserve({ buffer, bytes }: Effect<"reserve">): void {
    this.reserved.set(buffer, bytes);
  }

  allocate({ buffer, element, emptyLength }: Effect<"allocate">): void {
    if (emptyLength) this.unsized.set(buffer, emptyLength);
    const { allocator, size, sizeSpan, width } = buffer.allocation!;
    const measured = width ?? (size && sizeSpan && { size, span: sizeSpan });
    if (!allocator.isForGpu || !measured) return;
    const overflow = measured.size.basis & OVERFLOWED ? this.lastOverflow : undefined;
    if (overflow && isPossible(this.m, 1)) {
      const { span, value } = overflow;
      this.report({ kind: "size-overflow", span, type: value.type.name, wanted: value.scalar as number });
    }
    const problem = unitProblem(measured.size, [{ name: buffer.name, element: elementOf(element) }]);
    const isLarger = problem?.kind === "type" && problem.measuredSize > problem.elementSize;
    if (problem)
      this.wrong(measured, buffer.name, problem, { isOnlyWaste: isLarger && factorsOf(measured.size).length > 1 });
  }

  fill({ end, value, size: given }: Effect<"fill">): void {
    const { size } = given;
    const room = roomOf(end.pointer);
    const isByte = ({ scalar }: NumberValue): boolean => constantOf(scalar)! < BYTE_VALUES;
    const isValue = isByte(size) && !hasSizeOf(size) && (size.scalar === 0 || !isByte(value.size));
    const isSize = unitOf(value.size) !== undefined || (value.size.scalar === room?.bytes && size.scalar === 0);
    if (isValue && isSize) this.wrong(given, room?.name ?? "", { kind: "swapped", value: value.span });
    else if (room && sizeOf(room.element) > 1 && isNoByte(value.size)) this.wrong(value, room.name, { kind: "value" });
    else this.transfer([end], given);
  }

  /** For a copy or a fill of that many bytes at each end. */
  transfer(ends: readonly CopyEnd[], given: SizeArgument): void {
    const { m } = this;
    const { size } = given;
    const rooms = ends.flatMap(({ pointer }) => roomOf(pointer) ?? []);
    const whole = rooms.some((room) => isFilledBy(room, size) || isShareOf(room, size))
      ? undefined
      : rooms.find((room) => !spellsOutUnit(size, room) && isCountOf(m, size, room.bytes, room.element));
    if (whole) {
      for (const room of rooms) this.isCounted(room, whole.bytes!);
      const [fitting] = rooms.flatMap((room) => fittingOf(room, size) ?? []);
      return this.wrong(given, whole.name, countProblem(whole.element), { fitting });
    }
    if (rooms.some((room) => this.isCounted(room, size.scalar))) return;
    const problem = rooms.length === ends.length ? unitProblem(size, rooms) : undefined;
    if (problem) return this.wrong(given, rooms[0]!.name, problem);
    const table = rooms.find((room) => isTakenForItsRows(room, size));
    if (table) return this.wrong(given, table.name, { kind: "table" });
    const empty = rooms.find(
      ({ buffer }) => this.unsized.has(buffer) && !this.grown.has(buffer!) && !m.isLost(buffer!),
    );
    if (empty && this.isTooEmpty(empty, rooms, size)) return this.wrong(given, empty.name, { kind: "empty" });
    rooms.some((room) => this.overruns(room, "too-large", given));
  }

  /** For a copy of `height` rows of `width` bytes. */
  rows(ends: readonly CopyEnd[], width: SizeArgument, height: NumberValue): void {
    const { m } = this;
    for (const { pointer, pitch } of ends) {
      const room = roomOf(pointer);
      if (!room || !pitch) continue;
      const { name, element } = room;
      const allocated = room.buffer?.allocation?.width;
      if (allocated && isCountOf(m, allocated.size, width.size.scalar, element))
        return this.wrong(allocated, name, countProblem(element));
      // A column of a table is as wide as one element, whatever the length of its rows.
      if (!spellsOutUnit(width.size, room) && isCountOf(m, width.size, (allocated ?? pitch).size.scalar, element))
        return this.wrong(width, name, countProblem(element));
      const row = allocated && width.size.scalar !== pitch.size.scalar ? allocated : pitch;
      if (this.overruns({ ...room, bytes: row.size.scalar }, "row", width)) return;
      const before = apply("*", LONG, pitch.size.scalar, apply("-", LONG, height.scalar, 1));
      const size = numberValue(LONG, apply("+", LONG, before, width.size.scalar));
      if (!allocated && this.overruns(room, "pitch", { size, span: pitch.span })) return;
    }
  }

  /** More goes through it than was reserved, or its own length, which is 0, is all that it gets of a buffer on the GPU. */
  private isTooEmpty(empty: Room, [destination, source]: readonly Room[], size: NumberValue): boolean {
    const [length, reserved] = [this.unsized.get(empty.buffer), this.reserved.get(empty.buffer)];
    if (isSomeBytes(size)) return reserved === undefined || sampleExcess(this.m, size.scalar, reserved) !== undefined;
    const isOwnLength = variablesOf(size.scalar as Operand).some((each) => each === length);
    return isOwnLength && empty === destination && source?.buffer?.residence === "device" && source.bytes !== undefined;
  }

  private wrong(
    { size, span }: SizeArgument,
    name: string,
    problem: SizeProblem,
    more?: Pick<WrongSize, "isOnlyWaste" | "fitting">,
  ): void {
    const isOwn = constantOf(size.scalar) !== undefined;
    if (isPossible(this.m, 1)) this.report({ kind: "wrong-size", span, name, problem, isOwn, ...more });
  }

  /** A buffer that was allocated by its count shows up when bytes for that count pass through it. */
  private isCounted(room: Room, bytes: Scalar): boolean {
    const { buffer, element, name } = room;
    const { size, sizeSpan: span } = buffer?.allocation ?? {};
    const isCount = size && span && isCountOf(this.m, size, bytes, element);
    if (isCount) this.wrong({ size, span }, name, countProblem(element), { fitting: fittingOf(room, size) });
    return isCount === true;
  }

  private overruns(room: Room, kind: "too-large" | "pitch" | "row", given: SizeArgument): boolean {
    const excess = room.bytes === undefined ? undefined : sampleExcess(this.m, given.size.scalar, room.bytes);
    if (!excess) return false;
    const { amounts, assumptions } = excess;
    const allocation = room.buffer?.allocation?.span;
    this.wrong(given, room.name, { kind, bytes: amounts[0], capacity: amounts[1], allocation, assumptions });
    return true;
  }
}
