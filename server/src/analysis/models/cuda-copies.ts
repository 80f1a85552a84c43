// cudaMemcpy, cudaMemset and their relatives.
import type { Span } from "../../syntax/ir";
import { isBuffer, isStandIn, onlyTarget, targetsOf, type SizeArgument } from "../host/buffers";
import type { CopyEnd, Direction, Side } from "../host/effects";
import type { Host } from "../host/host";
import { overwrite } from "../host/memory";
import { streamOf } from "../host/streams";
import { copyPointers } from "../host/tables";
import { asNumber, asPointer } from "../interpreter/conversions";
import { addressOf, contentsOf } from "../interpreter/places";
import { apply, constantOf } from "../values/scalar";
import { LONG, sizeOf, typeKey, VOID } from "../values/types";
import { alternativesOf, type Value } from "../values/value";
import type { Call } from "./model";

/** In the order of the runtime's enum. */
export const DIRECTIONS: readonly Direction[] = [
  ["Host", "Host"],
  ["Host", "Device"],
  ["Device", "Host"],
  ["Device", "Device"],
];

/** Where a copy takes its arguments. In one of rows, a pitch follows each pointer, and the height the size. */
export const FLAT = { destination: 0, source: 1, size: 2, direction: 3, stream: 4 };
export const PITCHED = { destination: 0, source: 2, size: 4, direction: 6, stream: 7 };

function sideOf(pointer: Value): Side | undefined {
  const sides = alternativesOf(pointer)?.flatMap(({ value }): (Side | undefined)[] => {
    if (value.kind === "address") return [isStandIn(value.place) ? undefined : "Host"];
    if (value.kind !== "pointer" || !value.memory) return value.kind === "pointer" ? [] : [undefined];
    const residence = isBuffer(value.memory) ? value.memory.residence : undefined;
    return [residence === "device" ? "Device" : residence === "host" || residence === "pinned" ? "Host" : undefined];
  });
  return sides?.every((side) => side === sides[0]) ? sides[0] : undefined;
}

function endOf(pointer: Value, span: Span, pitch?: SizeArgument): CopyEnd {
  const side = sideOf(pointer);
  if (pointer.kind === "address") {
    const { cell, steps } = pointer.place;
    const index = steps.findLast(({ key }) => typeof key !== "string")?.key;
    const offset = typeof index === "object" ? index.scalar : 0;
    return { pointer, span, side, pitch, storage: cell, name: cell.name, offset };
  }
  const { buffer, pointer: exact } = onlyTarget(pointer) ?? {};
  return { pointer, span, side, pitch, storage: buffer, name: buffer?.name ?? "", offset: exact?.offset ?? 0 };
}

/** A copy within the device returns at once, but not one from or to memory that the host can use. */
function isSurelyNotHosts({ pointer }: CopyEnd): boolean {
  return targetsOf(pointer).every(({ buffer }) => buffer.residence === "device" || buffer.residence === "foreign");
}

function sizeAt(m: Host, { values, argSpans }: Call, position: number): SizeArgument {
  return { size: asNumber(m, values[position]!), span: argSpans[position]! };
}

function endAt(m: Host, call: Call, position: number, hasPitch = false): CopyEnd {
  const pitch = hasPitch ? sizeAt(m, call, position + 1) : undefined;
  return endOf(asPointer(m, call.values[position]!), call.argSpans[position]!, pitch);
}

export function copy(m: Host, call: Call, at: typeof FLAT, isAsync: boolean): void {
  const { values, argSpans, span } = call;
  if (values.length < at.direction) return;
  const destination = endAt(m, call, at.destination, at === PITCHED);
  const source = endAt(m, call, at.source, at === PITCHED);
  const given = values[at.direction];
  const direction = given && DIRECTIONS[constantOf(asNumber(m, given).scalar) ?? -1];
  const [from, to] = direction ?? [source.side, destination.side];
  const route = !from || !to || from === to ? undefined : to === "Device" ? "upload" : "download";
  const stated = direction && { direction, span: argSpans[at.direction]! };
  const size = sizeAt(m, call, at.size);
  const rows = at === PITCHED ? asNumber(m, values[at.size + 1]!) : undefined;
  const stream = streamOf(values[at.stream]);
  for (const { pointer } of [source, destination])
    if (pointer.kind === "address") m.watched.set(pointer.place.cell, span);
  m.emit({ kind: "copy", source, destination, size, rows, stated, route, isAsync, stream }, span);
  overwrite(m, destination.pointer, span, rows ? "unknown" : size.size.scalar, source.pointer);
  copyPointers(m, span, source.pointer, destination.pointer);
  const isWithinDevice = from === "Device" && to === "Device" && [source, destination].every(isSurelyNotHosts);
  if (!isAsync && !isWithinDevice) m.emit({ kind: "wait" }, span);
}

/** `cudaMemcpyToSymbol(symbol, source, size, offset)` and `cudaMemcpyFromSymbol(destination, symbol, size, offset)`. */
export function copySymbol(m: Host, call: Call, position: 0 | 1): void {
  const { args, values, argSpans, span } = call;
  const [, , size, offset] = values;
  const place = args[position];
  const symbol = place?.kind === "memory" ? addressOf(m, place) : undefined;
  const given = place?.kind === "memory" ? undefined : values[position];
  // The runtime takes a `const void*` for the symbol itself, and any other pointer by reference.
  if (
    given?.kind === "pointer" &&
    given.type.to !== VOID &&
    (!isBuffer(given.memory) || given.memory.variable || given.memory.allocation)
  )
    m.emit({ kind: "not-a-symbol" }, argSpans[position]!);
  if (!size || symbol?.kind !== "pointer") return void m.emit({ kind: "other" }, span);
  const start = { ...symbol, offset: apply("+", LONG, symbol.offset, offset ? asNumber(m, offset).scalar : 0) };
  const end = (at: number): CopyEnd => (at === position ? endOf(start, argSpans[at]!) : endAt(m, call, at));
  m.emit({ kind: "copy", destination: end(0), source: end(1), size: sizeAt(m, call, 2), isAsync: false }, span);
}

/** Only a copy of one whole variable into a `__constant__` one is followed. */
export function setConstant(m: Host, { args: [symbol], values: [, source, size, offset] }: Call): void {
  if (symbol?.kind !== "memory" || symbol.type.kind === "array" || !symbol.pointer.memory) return;
  const { type, pointer } = symbol;
  const isWhole =
    source?.kind === "address" &&
    typeKey(source.place.type) === typeKey(type) &&
    size?.kind === "number" &&
    size.scalar === sizeOf(type) &&
    (!offset || (offset.kind === "number" && offset.scalar === 0));
  m.constants.set(pointer.memory!.name, type, isWhole ? contentsOf(m, source.place) : undefined);
}

/** `cudaMemset(pointer, value, size)`. */
export function fill(m: Host, call: Call): void {
  if (call.values.length < 3) return;
  const size = sizeAt(m, call, 2);
  m.emit(
    { kind: "fill", end: endAt(m, call, 0), value: sizeAt(m, call, 1), size, stream: streamOf(call.values[3]) },
    call.span,
  );
  overwrite(m, call.values[0]!, call.span, size.size.scalar);
}
