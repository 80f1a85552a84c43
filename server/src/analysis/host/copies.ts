// cudaMemcpy and its relatives.
import { asNumber, asPointer } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { addressOf, forget } from "../interpreter/places";
import { apply, constantOf } from "../values/scalar";
import { LONG } from "../values/types";
import { alternativesOf, type Value } from "../values/value";
import { isBuffer, loseContents, onlyTarget, targetsOf } from "./buffers";
import type { CopyEnd } from "./events";
import { isPossible } from "./evidence";
import type { Side } from "./faults";
import type { HostMachine } from "./machine";
import { synchronise } from "./pending";
import { checkTransferSize } from "./sizes";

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
    buffer.reads.clear();
    if (buffer.allocation) loseContents(buffer);
    for (const place of buffer.cells.values()) forget(m, place);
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

export function copy(m: HostMachine, call: ForeignCall, args: readonly Value[]): void {
  const isPitched = call.name.includes("2D");
  const positions = isPitched ? { source: 2, direction: 6 } : { source: 1, direction: 3 };
  if (args.length <= positions.source + 1) return;
  const destination = asPointer(m, args[0]!);
  const source = asPointer(m, args[positions.source]!);
  const size = asNumber(m, args[isPitched ? 4 : 2]!);
  const given = args[positions.direction];
  const direction = given && DIRECTIONS[constantOf(asNumber(m, given).scalar) ?? -1];
  if (direction) checkDirection(m, call, source, destination, direction, positions.direction);
  if (!isPitched) checkTransferSize(m, [destination, source], size, call.argSpans[2]!);

  const isAsync = call.name.endsWith("Async");
  const [from, to] = direction ?? [sideOf(source), sideOf(destination)];
  const bytes = isPitched ? NaN : size.scalar;
  let event = 0;
  if (from === "Host" && to === "Device")
    m.note({ kind: "upload", host: endOf(source), device: endOf(destination), bytes, isAsync }, call.span);
  else if (from === "Device" && to === "Host")
    event = m.note({ kind: "download", host: endOf(destination), device: endOf(source), bytes, isAsync }, call.span);
  else m.note({ kind: "other" }, call.span);

  overwrite(m, destination);
  if (!isAsync) synchronise(m);
  else if (event) for (const { buffer } of targetsOf(destination)) m.enter(buffer.lastUse, event);
}
