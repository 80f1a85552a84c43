// `new` and `delete`.
import type { Delete, New } from "../../syntax/ir";
import { INT, pointerTo } from "../values/types";
import { numberValue, valueFrom, type Value } from "../values/value";
import { asNumber } from "./conversions";
import { evaluate, placeOf } from "./expressions";
import type { Machine } from "./machine";
import { construct, destroy, hasOwnAllocator } from "./objects";
import { addressOf, dereference, read } from "./places";
import { resolveType } from "./type-resolution";

export function create(m: Machine, { type: syntax, count, args, placement, span }: New): Value {
  const type = resolveType(m, syntax);
  const places = args.map((arg) => placeOf(m, arg));
  if (placement.length > 0 || !m.allocate) {
    for (const value of [...placement.map((arg) => evaluate(m, arg)), ...places.map((arg) => read(m, arg))])
      m.lose?.(value);
    return m.unknown.pointer(pointerTo(type), "");
  }
  if (hasOwnAllocator(type)) {
    const pointer = m.unknown.pointer(pointerTo(type), "");
    const object = dereference(m, pointer, span);
    if (!count && object.kind === "variable") construct(m, object, places, span);
    return pointer;
  }
  if (count || type.kind !== "record") {
    for (const place of places) m.lose?.(read(m, place));
    return m.allocate(type, count ? asNumber(m, evaluate(m, count)) : numberValue(INT, 1), span);
  }
  const object = m.newHeapCell("", type, valueFrom(m.unknown, type));
  construct(m, object, places, span);
  return addressOf(m, object);
}

export function dispose(m: Machine, { operand, span }: Delete): void {
  const pointer = evaluate(m, operand);
  if (pointer.kind === "address") destroy(m, pointer.place, span);
  else m.deallocate?.(pointer, span);
}
