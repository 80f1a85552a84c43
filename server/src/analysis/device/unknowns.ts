// Values that a kernel has, and the analysis does not.
import type { MemoryPlace } from "../interpreter/places";
import type { DeviceMemory } from "../scenario";
import type { Basis } from "../values/basis";
import { Data, isLanes, UNTRACEABLE, type DeviceScalar } from "../values/lanes";
import { numberValue, pointerValue, valueFrom, type Source, type Value } from "../values/value";

const ELSEWHERE: DeviceMemory = { name: "", key: "", space: "global", exists: NaN };

export function dataSource(scalar: DeviceScalar, basis: Basis = 0): Source {
  return {
    number: (type) => numberValue(type, scalar, basis),
    pointer: (type) => pointerValue(type, ELSEWHERE, UNTRACEABLE, basis),
  };
}

export const UNKNOWN_DATA: Source = dataSource(UNTRACEABLE);
/** The same in every thread. */
export const UNIFORM_DATA: Source = dataSource(NaN);

export function loadedFrom({ pointer: { memory, offset, label }, type }: MemoryPlace, basis: Basis): Value {
  const data = isLanes(offset)
    ? new Data([offset], (memory as DeviceMemory | undefined)?.space)
    : (offset as number | Data);
  if (type.kind === "number") return numberValue(type, typeof data === "number" ? NaN : data, basis);
  if (typeof data !== "number") return valueFrom(dataSource(data, basis), type);
  // A pointer that the whole block loads from one place starts a buffer of its own.
  const pointer: Source["pointer"] = (loaded) => pointerValue(loaded, { ...ELSEWHERE }, 0, 0, label);
  return valueFrom({ ...dataSource(NaN, basis), pointer }, type);
}
