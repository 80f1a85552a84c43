// Values that a kernel has, and the analysis does not.
import type { MemoryPlace } from "../interpreter/places";
import type { DeviceMemory } from "../scenario";
import { LOADED, type Basis } from "../values/basis";
import type { Garbage } from "../values/garbage";
import { Data, isLanes, UNTRACEABLE, type DeviceScalar } from "../values/lanes";
import { numberValue, pointerValue, valueFrom, type Source, type Value } from "../values/value";

const ELSEWHERE: DeviceMemory = { name: "", key: "", space: "global", exists: NaN };

export function dataSource(scalar: DeviceScalar, basis: Basis = 0, garbage?: Garbage): Source {
  return {
    number: (type) => numberValue(type, scalar, basis, garbage),
    pointer: (type) => pointerValue(type, ELSEWHERE, UNTRACEABLE, basis),
  };
}

export const UNKNOWN_DATA: Source = dataSource(UNTRACEABLE);
/** The same in every thread. */
export const UNIFORM_DATA: Source = dataSource(NaN);

export function loadedFrom(
  { pointer: { memory, offset, label }, type }: MemoryPlace,
  basis: Basis,
  garbage?: Garbage,
): Value {
  const data = isLanes(offset)
    ? new Data([offset], (memory as DeviceMemory | undefined)?.space)
    : (offset as number | Data);
  const isLength = typeof data === "number" && (memory as DeviceMemory | undefined)?.space === "global";
  if (type.kind === "number" && typeof data === "number")
    return numberValue(type, NaN, isLength && !type.isFloat ? basis | LOADED : basis, garbage);
  if (type.kind === "number") return numberValue(type, data, basis, garbage);
  if (typeof data !== "number") return valueFrom(dataSource(data, basis, garbage), type);
  // A pointer that the whole block loads from one place starts a buffer of its own.
  const pointer: Source["pointer"] = (loaded) => pointerValue(loaded, { ...ELSEWHERE }, 0, 0, label);
  return valueFrom({ ...dataSource(NaN, basis, garbage), pointer }, type);
}
