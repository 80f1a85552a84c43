// Pointers that are kept in arrays and structs, and go with them to the device and back.
import { contentsOf, containerOf, type MemoryPlace } from "../interpreter/places";
import { needsDestruction } from "../interpreter/objects";
import type { Type } from "../values/types";
import { valueFrom, type Value } from "../values/value";
import { buffersIn, isBuffer, loseContents, onlyTarget, targetsOf, type Buffer } from "./buffers";
import type { HostMachine } from "./machine";

/** The key of a table's own elements among a buffer's `hostPointers`. */
const ELEMENTS = "";

/** Follows a buffer whose pointer is stored in a host array or vector. Says whether it could. */
export function keepInTable(m: HostMachine, { pointer, type }: MemoryPlace, value: Value): boolean {
  const table = pointer.memory;
  if (!isBuffer(table) || table.residence !== "host" || type.kind !== "pointer") return false;
  const buffer = value.kind === "pointer" && isBuffer(value.memory) ? value.memory : undefined;
  const isRow = buffer?.residence === "host" && table.element.kind === "pointer" && !table.contents;
  table.hostPointers = isRow ? new Map([[ELEMENTS, buffer]]) : undefined;
  if (table.isLost || !buffer?.allocation || buffer.residence === "host") return false;
  // The elements' destructors are not run.
  if (table.element.kind === "foreign" || needsDestruction(m, table.element)) return false;
  (table.contents ??= new Set()).add(buffer);
  buffer.name ||= table.name && `${table.name}[]`;
  (buffer.holders ??= new Set()).add(table.name);
  buffer.isInArray = true;
  return true;
}

/** An element of an array, at an index that is not known. */
export function anyElement(m: HostMachine, array: Value, type: Type): Value {
  const element = valueFrom(m.unknown, type);
  const isPlain = array.kind === "aggregate" && [...array.parts.values()].every(({ kind }) => kind === "pointer");
  // What lies behind a pointer to a pointer or a struct would be followed apart from the original.
  const isFlat = type.kind === "pointer" && type.to.kind === "number";
  if (isPlain && isFlat && element.kind === "pointer") (element.memory as Buffer).contents = new Set(buffersIn(array));
  else m.lose(array);
  return element;
}

function hostPointersAt(m: HostMachine, source: Value): Map<string, Buffer> | undefined {
  if (source.kind !== "address") return onlyTarget(source)?.buffer.hostPointers;
  const whole = source.place.isPunned ? undefined : contentsOf(m, containerOf(source.place));
  if (whole?.kind !== "aggregate") return undefined;
  const found = [...whole.parts].flatMap(([key, part]): [string, Buffer][] => {
    const buffer = part.kind === "pointer" && isBuffer(part.memory) ? part.memory : undefined;
    return buffer?.residence === "host" ? [[whole.type.kind === "array" ? ELEMENTS : key, buffer]] : [];
  });
  const isMixed = whole.type.kind === "array" && found.length < whole.parts.size;
  return found.length > 0 && !isMixed ? new Map(found) : undefined;
}

/** Follows the pointers among what is copied. The destination has been overwritten. */
export function copyPointers(m: HostMachine, source: Value, destination?: Value): void {
  const target = destination && onlyTarget(destination);
  const copy = target?.buffer.allocation ? target.buffer : undefined;
  for (const { buffer } of targetsOf(source)) {
    if (!buffer.contents) continue;
    // With no allocation it is one of its contents, and no table of them.
    if (!buffer.allocation) buffer.contents.forEach(loseContents);
    else if (copy) copy.contents = new Set([...(copy.contents ?? []), ...buffer.contents]);
    else loseContents(buffer);
  }
  if (copy?.residence === "device" && target?.pointer.offset === 0) copy.hostPointers = hostPointersAt(m, source);
  if (source.kind !== "address") return;
  for (const buffer of buffersIn(source, (cell) => m.state.get(cell))) m.published.add(buffer);
}
