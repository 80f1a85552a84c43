// cudaMemcpy and its relatives.
import { asNumber, asPointer } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { addressOf, contentsOf, forget } from "../interpreter/places";
import { apply, constantOf } from "../values/scalar";
import { LONG } from "../values/types";
import { alternativesOf, type NumberValue, type Value } from "../values/value";
import { isBuffer, loseContents, onlyTarget, targetsOf } from "./buffers";
import type { CopyEnd } from "./events";
import { isPossible } from "./evidence";
import type { Side, WrongEnd } from "./faults";
import type { HostMachine } from "./machine";
import { synchronise } from "./pending";
import { checkFill, checkRows, checkTransferSize } from "./sizes";
import { copyPointers } from "./tables";
import { hasSizeOf, unitOf } from "./units";

/** In the order of the runtime's enum. */
export const DIRECTIONS: readonly (readonly [from: Side, to: Side])[] = [
  ["Host", "Host"],
  ["Host", "Device"],
  ["Device", "Host"],
  ["Device", "Device"],
];

export function directionName([from, to]: readonly [Side, Side]): string {
  return `cudaMemcpy${from}To${to}`;
}

const POINTER_BYTES = 8;

/** Where the pointer is sure to point. Managed memory is on both sides. */
function sideOf(pointer: Value): Side | undefined {
  const sides = alternativesOf(pointer)?.flatMap(({ value }): (Side | undefined)[] => {
    if (value.kind === "address") return [value.place.origin ? undefined : "Host"];
    if (value.kind !== "pointer" || !value.memory) return value.kind === "pointer" ? [] : [undefined];
    const residence = isBuffer(value.memory) ? value.memory.residence : undefined;
    return [residence === "device" ? "Device" : residence === "host" || residence === "pinned" ? "Host" : undefined];
  });
  return sides?.every((side) => side === sides[0]) ? sides[0] : undefined;
}

function endOf(pointer: Value): CopyEnd {
  if (pointer.kind === "address") {
    const { cell, steps } = pointer.place;
    const index = steps.findLast(({ key }) => typeof key !== "string")?.key;
    return { storage: cell, name: cell.name, offset: typeof index === "object" ? index.scalar : 0 };
  }
  const target = onlyTarget(pointer);
  return { storage: target?.buffer, name: target?.buffer.name ?? "", offset: target?.pointer.offset ?? 0 };
}

function checkDirection(
  m: HostMachine,
  call: ForeignCall,
  source: Value,
  destination: Value,
  direction: readonly [Side, Side],
  position: number,
): void {
  const [from, to] = [sideOf(source), sideOf(destination)];
  const actual = [from ?? direction[0], to ?? direction[1]] as const;
  const wrong = [1, 0].find((end) => {
    const pointer = end === 0 ? source : destination;
    // The GPU can reach pinned memory, so it may pass for device memory.
    return actual[end] !== direction[end] && onlyTarget(pointer)?.buffer.residence !== "pinned";
  });
  if (wrong === undefined || !isPossible(m, 1)) return;
  const pointer = wrong === 0 ? source : destination;
  // With one end unknown, a copy between host and device most likely goes the other way.
  const isReversed = !(from && to) && direction[0] !== direction[1];
  m.report({
    kind: "wrong-direction",
    span: call.argSpans[position]!,
    given: directionName(direction),
    name: endOf(pointer).name,
    role: wrong === 0 ? "source" : "destination",
    side: actual[wrong]!,
    wanted: directionName(isReversed ? [direction[1], direction[0]] : actual),
    allocation: onlyTarget(pointer)?.buffer.allocation?.span,
  });
}

/** Its old contents are gone, and any pointers among them live on in the copy. */
export function overwrite(m: HostMachine, destination: Value): void {
  if (destination.kind === "address") forget(m, destination.place);
  for (const { buffer } of targetsOf(destination)) {
    buffer.reads = buffer.hostPointers = undefined;
    buffer.isEmpty = false;
    if (buffer.symbol) buffer.symbol.holdsHostData = true;
    if (buffer.allocation) loseContents(buffer);
    buffer.cells?.forEach((place) => forget(m, place));
  }
}

/** `cudaMemcpyToSymbol(symbol, source, size, offset)` and `cudaMemcpyFromSymbol(destination, symbol, size, offset)`. */
export function checkSymbolCopy(m: HostMachine, call: ForeignCall, args: readonly Value[]): void {
  const position = call.name.includes("ToSymbol") ? 0 : 1;
  const [, , size, offset] = args;
  const place = call.args[position];
  const symbol = place?.kind === "memory" ? addressOf(m, place) : undefined;
  if (!size || symbol?.kind !== "pointer") return;
  const start = { ...symbol, offset: apply("+", LONG, symbol.offset, offset ? asNumber(m, offset).scalar : 0) };
  const ends = [0, 1].map((end) => (end === position ? start : asPointer(m, args[end]!)));
  checkTransferSize(m, ends, asNumber(m, size), call.argSpans[2]!);
}

/** @param side Where the direction says that this end is. */
function wrongEnd(
  m: HostMachine,
  end: Value,
  side: Side | undefined,
  size: NumberValue,
): Pick<WrongEnd, "what" | "shownBy"> | undefined {
  if (end.kind !== "address")
    return side === "Device" && onlyTarget(end)?.buffer.symbol ? { what: "symbol", shownBy: "direction" } : undefined;
  const { place } = end;
  if (place.origin || place.isPunned || place.steps.length > 0) return undefined;
  const buffer = onlyTarget(contentsOf(m, place))?.buffer;
  if (!buffer?.allocation) return undefined;
  if (buffer.allocation.allocator === "std::vector" && place.type.kind === "foreign")
    return { what: "vector", shownBy: "size" };
  if (place.type.kind !== "pointer" || unitOf(size)?.type.kind === "pointer") return undefined;
  if (side === "Device") return buffer.residence === "host" ? undefined : { what: "pointer", shownBy: "direction" };
  const isWhole =
    constantOf(size.scalar) === undefined && hasSizeOf(size) && size.scalar === buffer.allocation.size?.scalar;
  return isWhole || constantOf(size.scalar)! > POINTER_BYTES ? { what: "pointer", shownBy: "size" } : undefined;
}

/** The arguments of `cudaMemcpy` or `cudaMemcpy2D`, by position. */
const FLAT = { destination: 0, source: 1, size: 2, direction: 3, stream: 4 };
const PITCHED = { destination: 0, source: 2, size: 4, direction: 6, stream: 7 };

function checkCopy(m: HostMachine, call: ForeignCall, args: readonly Value[], direction?: readonly [Side, Side]): void {
  const { argSpans } = call;
  const at = call.name.includes("2D") ? PITCHED : FLAT;
  const [source, destination] = [at.source, at.destination].map((i) => asPointer(m, args[i]!)) as [Value, Value];
  const number = (position: number): NumberValue => asNumber(m, args[position]!);
  for (const [end, pointer] of [source, destination].entries()) {
    const problem = wrongEnd(m, pointer, direction?.[end], number(at.size));
    if (!problem || !isPossible(m, 1)) continue;
    const span = argSpans[end === 0 ? at.source : at.destination]!;
    m.report({ kind: "wrong-end", span, name: endOf(pointer).name, ...problem });
    return;
  }
  if (direction) checkDirection(m, call, source, destination, direction, at.direction);
  if (at === FLAT) return checkTransferSize(m, [destination, source], number(at.size), argSpans[at.size]!);
  const ends = [
    { pointer: destination, pitch: number(at.destination + 1), span: argSpans[at.destination + 1]! },
    { pointer: source, pitch: number(at.source + 1), span: argSpans[at.source + 1]! },
  ];
  checkRows(m, ends, { size: number(at.size), span: argSpans[at.size]! }, number(at.size + 1));
}

export function copy(m: HostMachine, call: ForeignCall, args: readonly Value[]): void {
  const at = call.name.includes("2D") ? PITCHED : FLAT;
  if (args.length < at.direction) return;
  const destination = asPointer(m, args[at.destination]!);
  const source = asPointer(m, args[at.source]!);
  const given = args[at.direction];
  const direction = given && DIRECTIONS[constantOf(asNumber(m, given).scalar) ?? -1];
  checkCopy(m, call, args.with(at.destination, destination).with(at.source, source), direction);

  const isAsync = call.name.endsWith("Async");
  const [from, to] = direction ?? [sideOf(source), sideOf(destination)];
  const bytes = at === FLAT ? asNumber(m, args[at.size]!).scalar : NaN;
  const how = { bytes, isAsync, stream: m.streams.streamOf(args[at.stream]) };
  let event = 0;
  if (from === "Host" && to === "Device")
    m.note({ kind: "upload", host: endOf(source), device: endOf(destination), ...how }, call.span);
  else if (from === "Device" && to === "Host")
    event = m.note({ kind: "download", host: endOf(destination), device: endOf(source), ...how }, call.span);
  else m.note({ kind: "other" }, call.span);

  overwrite(m, destination);
  copyPointers(m, source, destination);
  if (!isAsync) synchronise(m);
  else if (event) for (const { buffer } of targetsOf(destination)) m.enter(buffer.lastUse, event);
}

/** `cudaMemset(pointer, value, size)`. */
export function fill(m: HostMachine, { span, argSpans }: ForeignCall, [target, value, size]: readonly Value[]): void {
  if (!target || !value || !size) return;
  const pointer = asPointer(m, target);
  checkFill(
    m,
    pointer,
    { size: asNumber(m, value), span: argSpans[1]! },
    { size: asNumber(m, size), span: argSpans[2]! },
  );
  overwrite(m, target);
  for (const { buffer } of targetsOf(target)) m.note({ kind: "write", storage: buffer }, span);
}
