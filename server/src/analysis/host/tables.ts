// Pointers that are kept in arrays and structs, and go with them to the device and back.
import type { Span } from "../../syntax/ir";
import { needsDestruction } from "../interpreter/objects";
import type { MemoryPlace } from "../interpreter/places";
import type { Type } from "../values/types";
import { valueFrom, type Value } from "../values/value";
import { buffersIn, isBuffer, onlyTarget, targetsOf, type Buffer } from "./buffers";
import type { Host } from "./host";

/** The part of a container that holds its elements, where they are followed as an array's are. */
export const ELEMENTS = "#elements";

/** Follows a buffer whose pointer is stored in a host array or vector. Says whether it could. */
export function keepInTable(m: Host, { pointer, type, span }: MemoryPlace, value: Value): boolean {
  const table = pointer.memory;
  if (!isBuffer(table) || table.residence !== "host" || type.kind !== "pointer") return false;
  const buffer = value.kind === "pointer" && isBuffer(value.memory) ? value.memory : undefined;
  if (m.isLost(table) || !buffer?.allocation || buffer.residence === "host") return false;
  // The elements' destructors are not run.
  if (table.element.kind === "foreign" || needsDestruction(m, table.element)) return false;
  (table.contents ??= new Set()).add(buffer);
  buffer.name ||= table.name && `${table.name}[]`;
  m.emit({ kind: "hold", buffer, holder: table.name, isInArray: true }, span);
  m.expose(buffer, span);
  return true;
}

/** An element of an array, at an index that is not known. */
export function anyElement(m: Host, array: Value, type: Type): Value {
  const element = valueFrom(m.unknown, type);
  const isPlain = array.kind === "aggregate" && [...array.parts.values()].every(({ kind }) => kind === "pointer");
  // What lies behind a pointer to a pointer or a struct would be followed apart from the original.
  const isFlat = type.kind === "pointer" && type.to.kind === "number";
  if (isPlain && isFlat && element.kind === "pointer") (element.memory as Buffer).contents = new Set(buffersIn(array));
  else m.lose(array);
  m.emit({ kind: "expose", buffers: buffersIn(array), isLasting: false }, m.root.span);
  return element;
}

/** Follows the pointers among what is copied. The destination has been overwritten. */
export function copyPointers(m: Host, span: Span, source: Value, destination?: Value): void {
  const target = destination && onlyTarget(destination);
  const copy = target?.buffer.allocation ? target.buffer : undefined;
  for (const { buffer } of targetsOf(source)) {
    if (!buffer.contents) continue;
    // With no allocation it is one of its contents, and no table of them.
    if (!buffer.allocation) buffer.contents.forEach((inner) => m.loseContents(inner));
    else if (copy) copy.contents = new Set([...(copy.contents ?? []), ...buffer.contents]);
    else m.loseContents(buffer);
  }
  if (source.kind !== "address") return;
  m.emit({ kind: "lend", buffers: buffersIn(source, (cell) => m.state.get(cell)), to: "", terms: "on-device" }, span);
}
