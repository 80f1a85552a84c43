// Vectors and smart pointers from the standard library and Thrust.
import type { Span } from "../../syntax/ir";
import { asNumber } from "../interpreter/conversions";
import type { ForeignCall } from "../interpreter/machine";
import { arithmetic } from "../interpreter/operators";
import { read, write } from "../interpreter/places";
import { namesIn } from "../interpreter/shapes";
import { Variable } from "../values/term";
import { elementOf, pointerTo, SIZE, sizeOf, UNKNOWN_TYPE, type ForeignType, type Type } from "../values/types";
import {
  aggregateFrom,
  numberValue,
  partOf,
  valueFrom,
  type Aggregate,
  type NumberValue,
  type Value,
} from "../values/value";
import { DEVICE_VECTOR, loseContents, onlyTarget, targetsOf, type Residence } from "./buffers";
import { isPossible } from "./evidence";
import type { HostMachine } from "./machine";
import { synchronise } from "./pending";

const VECTORS: ReadonlyMap<string, Residence> = new Map([
  ["vector", "host"],
  ["host_vector", "host"],
  // Thrust copies single elements to the host on demand, so indexing one is no fault.
  ["device_vector", "foreign"],
  ["universal_vector", "foreign"],
]);
/** They point at a buffer without owning it. */
const VIEWS = /^(span|mdspan)$/;
/** Marks a smart pointer that will call `delete`. */
const DELETES = "#deletes";
/** The pointer inside a `thrust::device_ptr`. Indexing the wrapper copies an element, so it is no plain pointer. */
const RAW = "#raw";
const RESIZES =
  /^(push_back|emplace_back|insert|emplace|erase|clear|pop_back|assign|swap|reserve|reset|release|operator=)$/;

/** Undefined if the type is no vector. One with an allocator of its own may keep its elements anywhere. */
function residenceOf(type: Type): Residence | undefined {
  if (type.kind !== "foreign" || !VECTORS.has(type.name)) return undefined;
  const isPlain = (type.argumentCount ?? 1) === 1 && ["std", "thrust", undefined].includes(type.qualifier);
  return isPlain ? VECTORS.get(type.name) : "foreign";
}

function isStandard(type: Type, names: RegExp): type is ForeignType {
  return type.kind === "foreign" && names.test(type.name) && (type.qualifier ?? "std") === "std";
}

function vectorOf(m: HostMachine, type: Type, count: NumberValue | undefined, span: Span): Aggregate {
  const element = (type.kind === "foreign" && type.element) || UNKNOWN_TYPE;
  const each = numberValue(SIZE, sizeOf(element) || new Variable("opaque", "", SIZE), 0, {
    kind: "sizeof",
    type: element,
    span,
  });
  const size = count && arithmetic(m, "*", count, each, span);
  const allocator = type.kind === "foreign" && type.name === "device_vector" ? DEVICE_VECTOR : "std::vector";
  const pointer = m.newBuffer(residenceOf(type)!, element, { allocator, span, frame: m.frame, size });
  const parts = new Map<string, Value>([
    ["#pointer", pointer],
    ["#size", count ?? m.parameters.number(SIZE, "")],
  ]);
  return aggregateFrom(m.unknown, type, "", parts);
}

export function devicePointer(m: HostMachine, pointer: Value, type: Type = UNKNOWN_TYPE): Value {
  return aggregateFrom(m.unknown, type, "", new Map([[RAW, rawPointer(pointer) ?? pointer]]));
}

export function rawPointer(wrapper: Value): Value | undefined {
  return wrapper.kind === "aggregate" ? wrapper.parts.get(RAW) : undefined;
}

/** The length that a vector's constructor is given, as a number or as another vector. */
function lengthFrom([source, ...others]: readonly Value[]): Value | undefined {
  if (source?.kind === "number") return source;
  return source?.kind === "aggregate" && others.length === 0 ? source.parts.get("#size") : undefined;
}

/** A shared pointer's deleter often does nothing, so that it can point to what it does not own. */
function hasFreeingDeleter(type: Type, deleter: Value | undefined): boolean {
  if (deleter?.kind !== "function") return isStandard(type, /^unique_ptr$/) && type.argumentCount === 2;
  const names = deleter.closure ? [...namesIn(deleter.closure.declaration)] : [deleter.name.at(-1)!.text];
  return isStandard(type, /^(unique|shared)_ptr$/) && names.some((name) => name.startsWith("cudaFree"));
}

export function constructContainer(m: HostMachine, type: Type, args: readonly Value[], span: Span): Value {
  const name = type.kind === "foreign" ? type.name : "";
  const [first] = args;
  if (name === "device_ptr" && first) return devicePointer(m, first, type);
  if (!VIEWS.test(name) && !(VECTORS.has(name) && first?.kind === "pointer")) for (const arg of args) m.lose(arg);
  if (VECTORS.has(name)) {
    if (first && first.kind !== "number") synchronise(m);
    const count = lengthFrom(args);
    const vector = vectorOf(m, type, count && asNumber(m, count), span);
    onlyTarget(vector)!.buffer.isEmpty = !first && residenceOf(type) === "host";
    return vector;
  }
  if (first?.kind === "pointer" && /_ptr$/.test(name)) {
    const parts = new Map<string, Value>([["#pointer", first]]);
    const hasNoDeleter = isStandard(type, /^(unique|shared)_ptr$/) && type.argumentCount === 1 && args.length === 1;
    // A class may bring its own `operator delete`.
    if (hasNoDeleter && elementOf(type.element ?? type).kind === "number") parts.set(DELETES, numberValue(SIZE, 1));
    const owned = onlyTarget(first)?.buffer;
    if (owned?.allocation && hasFreeingDeleter(type, args[1])) owned.adoption = span;
    return aggregateFrom(m.unknown, type, "", parts);
  }
  // A typedef of a number from a header that was not read.
  return args.length === 1 && first!.kind === "number" ? first! : valueFrom(m.unknown, type);
}

/** A pointer may be wrapped, as by `std::optional`; one kind of vector assigned to another copies its elements. */
export function convertContainer(m: HostMachine, value: Value, type: Type, span: Span): Value {
  const isClassTemplate = type.kind === "foreign" && type.argumentCount && !type.name.endsWith("_t");
  if (isClassTemplate && value.kind === "pointer" && value.memory) return constructContainer(m, type, [value], span);
  const residence = residenceOf(type);
  if (!residence || value.kind !== "aggregate" || residenceOf(value.type) === residence) return value;
  return constructContainer(m, type, [value], span);
}

export function destroyContainer(m: HostMachine, value: Value, span: Span): void {
  const buffer = value.kind === "aggregate" && value.parts.has(DELETES) ? onlyTarget(value)?.buffer : undefined;
  if (!buffer?.allocation?.allocator.startsWith("cuda") || !isPossible(m, 1)) return;
  const { allocator, span: allocation } = buffer.allocation;
  m.report({ kind: "mismatched-free", span, name: buffer.name, allocator, allocation, deallocator: "delete" });
}

/** A method of an object whose class is out of sight. Undefined if it is none that is known. */
export function callContainer(
  m: HostMachine,
  { name, receiver, span }: ForeignCall,
  args: readonly Value[],
): Value | undefined {
  // Which pointer lets go is not always known.
  if (name === "release") for (const buffer of m.buffers) buffer.adoption = undefined;
  const object = receiver?.kind === "memory" ? undefined : read(m, receiver!);
  if (object?.kind === "pointer" && name === "get") return object;
  if (object?.kind !== "aggregate") return undefined;
  if (name === "get" && rawPointer(object)) return rawPointer(object);
  const { type } = object;
  const element = (type.kind === "foreign" && type.element) || UNKNOWN_TYPE;
  const isVector = type.kind === "foreign" && VECTORS.has(type.name);
  // The elements of a local `std::array` lie in the variable itself.
  if (
    name === "data" &&
    receiver?.kind === "variable" &&
    !receiver.cell.initial &&
    isStandard(receiver.type, /^array$/)
  )
    return { kind: "address", type: pointerTo(element), place: { ...receiver, isPunned: true } };
  if (args.length === 0 && (name === "size" || name === "length")) return partOf(object, "#size", SIZE);
  if (args.length === 0 && (name === "data" || name === "get" || (isVector && name === "begin")))
    return partOf(object, "#pointer", pointerTo(element));
  for (const { buffer } of targetsOf(object)) {
    loseContents(buffer);
    buffer.isEmpty = false;
  }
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
