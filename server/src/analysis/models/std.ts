// The C++ library: containers, smart pointers, algorithms, streams and clocks. Other classes have such methods too.
import type { Span } from "../../syntax/ir";
import { onlyTarget, pointerInto } from "../host/buffers";
import type { Host } from "../host/host";
import { touch } from "../host/memory";
import { callWith } from "../interpreter/calls";
import { asNumber } from "../interpreter/conversions";
import { construct, hasConstructor, hasOwnAllocator } from "../interpreter/objects";
import { addressOf, assign, read } from "../interpreter/places";
import { namesIn } from "../interpreter/shapes";
import { apply } from "../values/scalar";
import { BOOL, DOUBLE, elementOf, INT, LONG, pointerTo, SIZE, type ForeignType, type Type } from "../values/types";
import { aggregateFrom, numberValue, partOf, valueFrom, type NumberValue, type Value } from "../values/value";
import { CUDA_DEALLOCATORS, DELETE, NEW, VECTOR } from "./allocators";
import { containerMethods, isStandard } from "./containers";
import { harmless, parser, readClock, reader } from "./libc";
import type { Call, Library, Model, TypeModel } from "./model";
import { arrayOf, disturb, elementsOf, elementTypeOf, method, replaceObject, RESIZING, vectors } from "./vectors";

/** Marks a smart pointer that will call `delete`. */
const DELETES = "#deletes";

export function allocateObjects(m: Host, type: Type, count: NumberValue, span: Span): Value {
  return pointerInto(m.newBuffer("host", type, arrayOf(m, NEW, type, count, span)));
}

/** A shared pointer's deleter often does nothing, so that it can point to what it does not own. */
function hasFreeingDeleter(type: ForeignType, deleter: Value | undefined): boolean {
  if (deleter?.kind !== "function") return isStandard(type, "unique_ptr") && type.argumentCount === 2;
  const names = deleter.closure ? namesIn(deleter.closure.declaration) : new Set([deleter.name.at(-1)!.text]);
  return isStandard(type, "unique_ptr", "shared_ptr") && CUDA_DEALLOCATORS.some(({ name }) => names.has(name));
}

const smartPointers: TypeModel = {
  names: "*_ptr",
  construct(m, type, args, span) {
    const [first, deleter] = args;
    if (first?.kind !== "pointer") return undefined;
    const buffer = onlyTarget(first)?.buffer;
    const isPlain = buffer?.allocation && elementOf(first.type.to).kind === "number";
    if (isPlain) m.disclaim(buffer);
    for (const arg of args.slice(isPlain ? 1 : 0)) m.lose(arg);
    const parts = new Map<string, Value>([["#pointer", first]]);
    const hasNoDeleter = isStandard(type, "unique_ptr", "shared_ptr") && type.argumentCount === 1 && !deleter;
    // A class may bring its own `operator delete`.
    if (hasNoDeleter && elementOf(type.element ?? type).kind === "number") parts.set(DELETES, numberValue(SIZE, 1));
    if (buffer?.allocation && hasFreeingDeleter(type, deleter)) m.emit({ kind: "adopt", buffer }, span);
    return aggregateFrom(m.unknown, type, "", parts);
  },
  destroy(m, value, span) {
    const target = value.kind === "aggregate" && value.parts.has(DELETES) ? onlyTarget(value) : undefined;
    if (target?.buffer.allocation?.allocator.isForGpu)
      m.emit({ kind: "free", target, by: DELETE, isByOwner: true, mayBeSpared: true }, span);
  },
};

/** An array of numbers, or an object of the program's. When it is destroyed is not followed. */
function makeOwned(m: Host, { templateArguments: [given], args, values: [count], span }: Call): Value | undefined {
  const type = given?.kind === "type" ? given.type : undefined;
  const owner = (pointer: Value): Value =>
    aggregateFrom(
      m.unknown,
      { kind: "foreign", name: "unique_ptr", element: elementOf(type!) },
      "",
      new Map([["#pointer", pointer]]),
    );
  if (type?.kind === "array" && type.of.kind === "number" && count)
    return owner(allocateObjects(m, type.of, asNumber(m, count), span));
  if (type?.kind !== "record" || !hasConstructor(m, type) || hasOwnAllocator(type)) return undefined;
  const object = m.newHeapCell("", type, valueFrom(m.unknown, type));
  construct(m, object, args, span);
  m.loseVariable(object.cell);
  return owner(addressOf(m, object));
}

/** What it does with the range that starts at one of its arguments. The rest of the call is not followed. */
function algorithm(names: string, position: number, kind: "read" | "write", isWhole = position === 0): Model {
  return {
    names,
    apply(m, { values, argSpans, qualifiers, prototype }) {
      const [start, [first, last]] = [values[position], values];
      // Under `using namespace std`, only its two ends of one range tell it from a function of the program's.
      const isRange =
        first?.kind === "pointer" &&
        last?.kind === "pointer" &&
        first.memory === last.memory &&
        first.offset !== last.offset;
      const isOurs = qualifiers.length > 0 ? qualifiers.join() === "std" : isRange && !prototype && position === 0;
      const bytes = isRange && isWhole ? apply("-", LONG, last.offset, first.offset) : "unknown";
      if (isOurs && start?.kind === "pointer") touch(m, start, kind, argSpans[position]!, bytes);
      return undefined;
    },
  };
}

/** A stream's `write` reads the memory that it is given, and its `read` writes it. */
const streamsBytes: Model = {
  names: "read write",
  on: "object",
  apply(m, { name, receiver, values: [start], argSpans }) {
    const type = receiver!.type;
    if (type.kind === "foreign" && /^[io]?f?stream$/.test(type.name) && start?.kind === "pointer")
      touch(m, start, name === "write" ? "read" : "write", argSpans[0]!);
    return undefined;
  },
};

/** A thread may run at any time, so it runs here on a path of its own, and what its buffers hold is not followed. */
function runThread(m: Host, [work, ...args]: readonly Value[], span: Span): undefined {
  const isPlain = ({ kind }: Value): boolean => kind === "number" || kind === "pointer";
  if (work?.kind !== "function" || work.closure || !args.every(isPlain)) return;
  m.loseBuffers(m.buffers);
  m.emit({ kind: "wait" }, span, "guess");
  m.structured(false, () => m.branch(m.unknown.number(BOOL, ""), span, () => callWith(m, work, args, span)));
}

const vector = vectors("vector", VECTOR, "host");

export const std: Library = {
  constants: { cin: (m) => valueFrom(m.unknown, { kind: "foreign", name: "istream" }) },
  types: [
    ...vector.types,
    smartPointers,
    { names: "thread jthread", construct: (m, _type, args, span) => runThread(m, args, span) },
    // They point at a buffer without owning it.
    { names: "span mdspan", construct: (m, type) => valueFrom(m.unknown, type) },
  ],
  functions: [
    ...containerMethods,
    harmless("c_str count duration_cast duration setw setprecision"),
    parser("stoi stol stoll stoul stoull", INT),
    parser("stof stod", DOUBLE),
    reader("operator>>", (m) => m.source("input")),
    { names: "now", apply: (m, call) => valueFrom(readClock(m, call)) },
    algorithm(
      `copy copy_n copy_if accumulate reduce inner_product transform equal count_if min_element
       max_element minmax_element sort reverse is_sorted all_of any_of none_of mismatch`,
      0,
      "read",
    ),
    // These may stop at a mark, long before the end.
    algorithm("find find_if", 0, "read", false),
    algorithm("copy copy_n copy_if", 2, "write"),
    streamsBytes,
    algorithm("fill fill_n generate generate_n iota", 0, "write"),
    { names: "make_unique make_shared", apply: makeOwned },
    {
      names: "exchange",
      scope: "std",
      apply(m, { args, values: [old, fresh] }) {
        if (fresh) assign(m, args[0]!, fresh);
        return fresh && old;
      },
    },
    // Which pointer lets go is not always known.
    { names: "release", on: "object", apply: (m, { span }) => void m.emit({ kind: "disown" }, span) },
    method("emplace_back", (m, { values, span }, { type }) =>
      isStandard(elementTypeOf(type), "thread", "jthread") ? runThread(m, values, span) : undefined,
    ),
    ...vector.functions,
    {
      names: "get",
      on: "object",
      apply: (m, { receiver }) =>
        [receiver!.kind === "memory" ? undefined : read(m, receiver!)].find((object) => object?.kind === "pointer"),
    },
    // The elements of a local `std::array` lie in the variable itself.
    method("data", (_m, { receiver }, { type }) =>
      receiver?.kind === "variable" && !receiver.cell.initial && isStandard(receiver.type, "array")
        ? { kind: "address", type: pointerTo(elementTypeOf(type)), place: { ...receiver, isPunned: true } }
        : undefined,
    ),
    method("data get", elementsOf),
    method("size length", (_m, { values }, object) => (values.length > 0 ? undefined : partOf(object, "#size", SIZE))),
    method(RESIZING, (m, call, object) => replaceObject(m, call, object, () => valueFrom(m.unknown, object.type))),
    method("*", disturb),
  ],
};
