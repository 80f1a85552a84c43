// `surf2Dwrite` and `surf2Dread`, which trap outside their surface unless they are given another boundary mode.
import { asNumber } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { memoryPlace } from "../interpreter/places";
import type { DeviceMemory } from "../scenario";
import { apply } from "../values/scalar";
import { LONG, pointerTo, sizeOf, type Type } from "../values/types";
import { pointerValue, type Value } from "../values/value";
import type { DeviceMachine } from "./machine";

/** A surface is laid out as if its rows were this long, which is more than any GPU allows. */
const ROW_BYTES = 2 ** 22;

/** Both take the element or its address, the surface, x in bytes, and y. */
export function touchSurface(m: DeviceMachine, { name, span, args }: ForeignCall, values: readonly Value[]): void {
  const [element, , x, y, mode] = values;
  const surface = args[1];
  if (!element || !x || !y || mode || surface?.kind !== "variable" || surface.steps.length > 0) return;
  const isRead = name === "surf2Dread";
  const type = isRead && element.type.kind === "pointer" ? element.type.to : element.type;
  if (!(sizeOf(type) > 0)) return;
  const declared: Type = {
    kind: "array",
    length: NaN,
    of: { kind: "array", length: ROW_BYTES / sizeOf(type), of: type },
  };
  const label = surface.cell.name;
  const memory: DeviceMemory = { name: label, key: `surface ${label}`, space: "global", exists: 1, declared };
  const [column, row] = [asNumber(m, x), asNumber(m, y)];
  const offset = apply("+", LONG, column.scalar, apply("*", LONG, row.scalar, ROW_BYTES));
  const pointer = pointerValue(pointerTo(type), memory, offset, column.basis | row.basis);
  m.record(isRead ? "load" : "store", memoryPlace(pointer, type, span), undefined, true);
}
