// Thrust's vectors and pointers.
import type { Allocator } from "../host/buffers";
import type { Host } from "../host/host";
import { expose } from "../host/memory";
import { asPointer } from "../interpreter/conversions";
import { UNKNOWN_TYPE, type Type } from "../values/types";
import { aggregateFrom, type Value } from "../values/value";
import { VECTOR } from "./allocators";
import type { Library } from "./model";
import { method, vectors } from "./vectors";

const DEVICE_VECTOR: Allocator = { ...VECTOR, name: "thrust::device_vector", waits: true };
/** The pointer inside a `device_ptr`. Indexing the wrapper copies an element, so it is no plain pointer. */
const RAW = "#raw";

function rawPointer(wrapper: Value): Value | undefined {
  return wrapper.kind === "aggregate" ? wrapper.parts.get(RAW) : undefined;
}

function devicePointer(m: Host, pointer: Value, type: Type = UNKNOWN_TYPE): Value {
  expose(m, pointer, m.root.span);
  return aggregateFrom(m.unknown, type, "", new Map([[RAW, rawPointer(pointer) ?? pointer]]));
}

const VECTORS = [
  vectors("host_vector", VECTOR, "host"),
  // Single elements are copied to the host on demand, so indexing one is no fault.
  vectors("device_vector", DEVICE_VECTOR, "foreign"),
  vectors("universal_vector", VECTOR, "foreign"),
];

export const thrust: Library = {
  types: [
    ...VECTORS.flatMap(({ types }) => types),
    { names: "device_ptr", construct: (m, type, [pointer]) => pointer && devicePointer(m, pointer, type) },
  ],
  functions: [
    ...VECTORS.flatMap(({ functions }) => functions),
    { names: "raw_pointer_cast", apply: (m, { values: [from] }) => from && (rawPointer(from) ?? asPointer(m, from)) },
    { names: "device_pointer_cast", apply: (m, { values: [from] }) => from && devicePointer(m, from) },
    method("get", (_m, _call, object) => rawPointer(object)),
  ],
};
