// Vectors and smart pointers from the standard library and Thrust.
import type { Span } from "../../syntax/ir";
import { asNumber } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { arithmetic } from "../interpreter/operators";
import { read, write } from "../interpreter/places";
import { Variable } from "../values/term";
import { pointerTo, SIZE, sizeOf, UNKNOWN_TYPE, type Type } from "../values/types";
import {
  aggregateFrom,
  numberValue,
  partOf,
  valueFrom,
  type Aggregate,
  type NumberValue,
  type Value,
} from "../values/value";
import type { Buffer, Residence } from "./buffers";
import type { HostMachine } from "./machine";

const VECTORS: ReadonlyMap<string, Residence> = new Map([
  ["vector", "host"],
  ["host_vector", "host"],
  // Thrust copies single elements to the host on demand, so indexing one is no fault.
  ["device_vector", "foreign"],
]);
/** They point at a buffer without owning it. */
const VIEWS = /^(device_ptr|span|mdspan)$/;
const RESIZES =
  /^(push_back|emplace_back|insert|emplace|erase|clear|pop_back|assign|swap|reserve|reset|release|operator=)$/;

function vectorOf(m: HostMachine, type: Type, count: NumberValue | undefined, span: Span): Aggregate {
  const element = (type.kind === "foreign" && type.element) || UNKNOWN_TYPE;
  const each = numberValue(SIZE, sizeOf(element) || new Variable("opaque", "", SIZE), 0, {
    kind: "sizeof",
    type: element,
    span,
  });
  const size = count && arithmetic(m, "*", count, each, span);
  const residence = VECTORS.get(type.kind === "foreign" ? type.name : "")!;
  const pointer = m.newBuffer(residence, element, { allocator: "std::vector", span, frame: m.frame, size });
  (pointer.memory as Buffer).isLost = true;
  const parts = new Map<string, Value>([
    ["#pointer", pointer],
    ["#size", count ?? m.parameters.number(SIZE, "")],
  ]);
  return aggregateFrom(m.unknown, type, "", parts);
}

export function constructContainer(m: HostMachine, type: Type, args: readonly Value[], span: Span): Value {
  const name = type.kind === "foreign" ? type.name : "";
  const [first] = args;
  if (!VIEWS.test(name) && !(VECTORS.has(name) && first?.kind === "pointer")) for (const arg of args) m.lose(arg);
  if (VECTORS.has(name)) {
    const count =
      first?.kind === "number"
        ? first
        : first?.kind === "aggregate" && args.length === 1
          ? first.parts.get("#size")
          : undefined;
    return vectorOf(m, type, count && asNumber(m, count), span);
  }
  if (first?.kind === "pointer" && /_ptr$/.test(name))
    return aggregateFrom(m.unknown, type, "", new Map([["#pointer", first]]));
  // A typedef of a number from a header that was not read.
  return args.length === 1 && first!.kind === "number" ? first! : valueFrom(m.unknown, type);
}

/** A method of an object whose class is out of sight. Undefined if it is none that is known. */
export function callContainer(
  m: HostMachine,
  { name, receiver, span }: ForeignCall,
  args: readonly Value[],
): Value | undefined {
  const object = receiver?.kind === "memory" ? undefined : read(m, receiver!);
  if (object?.kind === "pointer" && name === "get") return object;
  if (object?.kind !== "aggregate") return undefined;
  const { type } = object;
  const element = (type.kind === "foreign" && type.element) || UNKNOWN_TYPE;
  const isVector = type.kind === "foreign" && VECTORS.has(type.name);
  if (args.length === 0 && (name === "size" || name === "length")) return partOf(object, "#size", SIZE);
  if (args.length === 0 && (name === "data" || name === "get" || (isVector && name === "begin")))
    return partOf(object, "#pointer", pointerTo(element));
  if (name !== "resize" && !RESIZES.test(name)) return undefined;
  for (const arg of args) m.lose(arg);
  write(
    m,
    receiver!,
    isVector
      ? vectorOf(m, type, name === "resize" && args[0] ? asNumber(m, args[0]) : undefined, span)
      : valueFrom(m.unknown, type),
  );
  return valueFrom(m.unknown);
}
