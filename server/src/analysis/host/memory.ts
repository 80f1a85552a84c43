// The host's reads and writes through pointers. Numbers in memory are not followed; pointers and structs partly are.
import type { Span } from "../../syntax/ir";
import type { MemoryPlace, Place } from "../interpreter/places";
import { constantOf, type Scalar } from "../values/scalar";
import { Term } from "../values/term";
import { sizeOf, typeKey, VOID } from "../values/types";
import { valueFrom, type PointerValue, type Value } from "../values/value";
import { DEVICE_VECTOR, isBuffer, loseContents, type Buffer } from "./buffers";
import { isPossible } from "./evidence";
import type { HostMachine } from "./machine";
import { checkNotFreed, checkUse } from "./ownership";
import { checkFinished, synchronise } from "./pending";
import { keepInTable } from "./tables";

export function scalarKey(scalar: Scalar): string {
  return scalar instanceof Term ? `#${scalar.id}` : typeof scalar === "number" ? String(scalar) : "";
}

/** The host has a variable of its own under a symbol's name, and some programs knowingly keep a value there. */
function readsSymbol(m: HostMachine, { symbol }: Buffer, kind: "read" | "write"): boolean {
  if (symbol && kind === "write") symbol.holdsHostData = true;
  return symbol?.holdsHostData === false && m.frame?.declaration.space === "host";
}

/** The host itself reads or writes through the pointer. */
export function touch(m: HostMachine, pointer: PointerValue, kind: "read" | "write", span: Span): void {
  const buffer = pointer.memory;
  if (!isBuffer(buffer) || !m.state.isLive) return;
  if (kind === "write") buffer.reads = undefined;
  if (m.round) m.note({ kind, storage: buffer }, span);
  if (checkNotFreed(m, buffer, 1, "use-after-free", span)) return;
  const { name, residence, allocation } = buffer;
  const isSymbol = readsSymbol(m, buffer, kind);
  if ((residence === "device" || isSymbol) && isPossible(m, 1))
    m.report({ kind: "device-pointer-on-host", span, name, allocation: allocation?.span, isSymbol });
  if (allocation?.allocator === DEVICE_VECTOR) synchronise(m);
  // Reading through a volatile pointer is how the host watches a running kernel.
  if (kind === "read" && !pointer.type.isVolatile) checkFinished(m, buffer, pointer.offset, span);
}

export function load(m: HostMachine, { pointer, type, span }: MemoryPlace): Value {
  const { memory, offset } = pointer;
  if (!isBuffer(memory)) return valueFrom(m.unknown, type);
  touch(m, pointer, "read", span);
  const key = `${scalarKey(offset)} ${typeKey(type)}`;
  let value = memory.reads?.get(key);
  if (!value) {
    const isCallers = memory.residence === "foreign" && constantOf(offset) !== undefined;
    value = valueFrom(isCallers ? m.parameters : m.unknown, type);
    (memory.reads ??= new Map()).set(key, value);
  }
  if (value.kind === "pointer" && isBuffer(value.memory)) {
    value.memory.contents = memory.contents;
    value.memory.isCommandLine = memory.isCommandLine;
  } else if (value.kind !== "number" && m.state.isLive) loseContents(memory);
  return value;
}

export function store(m: HostMachine, place: MemoryPlace, value: Value): void {
  if (!keepInTable(m, place, value)) m.lose(value);
  touch(m, place.pointer, "write", place.span);
}

/** Structs and pointers at a known place in host memory are followed like variables. */
export function followedPlace(m: HostMachine, pointer: PointerValue, span: Span): Place | undefined {
  const { memory, offset, type } = pointer;
  const isFollowed =
    type.to !== VOID && type.to.kind !== "number" && type.to.kind !== "array" && constantOf(offset) !== undefined;
  if (
    !isFollowed ||
    !isBuffer(memory) ||
    memory.symbol ||
    (memory.residence !== "host" && memory.residence !== "foreign")
  )
    return undefined;
  if (memory.residence === "host" && (offset !== 0 || memory.allocation?.size?.scalar !== sizeOf(type.to)))
    return undefined;
  checkUse(m, pointer, span);
  const key = `${offset as number} ${typeKey(type.to)}`;
  let place = memory.cells?.get(key);
  if (!place) {
    const value = valueFrom(memory.residence === "foreign" ? m.parameters : m.unknown, type.to, memory.name);
    if (value.kind === "pointer" && isBuffer(value.memory)) value.memory.isCommandLine = memory.isCommandLine;
    place = { ...m.newHeapCell(memory.name, type.to, value), origin: pointer };
    (memory.cells ??= new Map()).set(key, place);
  }
  return place;
}
