// What the vectors of the standard library and of Thrust have in common.
import type { Span } from "../../syntax/ir";
import { onlyTarget, pointerInto, targetsOf, type Allocation, type Allocator, type Residence } from "../host/buffers";
import type { Host } from "../host/host";
import { touch } from "../host/memory";
import { asNumber } from "../interpreter/conversions";
import { arithmetic } from "../interpreter/operators";
import { moved, write } from "../interpreter/places";
import { Variable } from "../values/term";
import { pointerTo, SIZE, sizeOf, UNKNOWN_TYPE, type Type } from "../values/types";
import { aggregateFrom, numberValue, partOf, valueFrom, withPart } from "../values/value";
import type { Aggregate, NumberValue, PointerValue, Value } from "../values/value";
import { shortVector } from "./containers";
import { methodOf, type Call, type Library, type Model } from "./model";

/** They leave a container with other elements than it had. */
export const RESIZING =
  "resize push_back emplace_back insert emplace erase clear pop_back assign swap reserve reset release operator=";

export function elementTypeOf(type: Type): Type {
  return (type.kind === "foreign" && type.element) || UNKNOWN_TYPE;
}

export function arrayOf(
  m: Host,
  allocator: Allocator,
  type: Type,
  count: NumberValue | undefined,
  span: Span,
): Allocation {
  const each = numberValue(SIZE, sizeOf(type) || new Variable("opaque", "", SIZE), 0, { kind: "sizeof", type, span });
  return { allocator, span, frame: m.frame, size: count && arithmetic(m, "*", count, each, span) };
}

/** A method of an object whose class is out of sight, and whose value is followed. */
export function method(names: string, apply: (m: Host, call: Call, object: Aggregate) => Value | undefined): Model {
  return methodOf((object) => (object?.kind === "aggregate" ? object : undefined), names, apply);
}

export function elementsOf(_m: Host, { values }: Call, object: Aggregate): Value | undefined {
  return values.length === 0 ? partOf(object, "#pointer", pointerTo(elementTypeOf(object.type))) : undefined;
}

/** A method that is not followed may do anything with the elements. */
export function disturb(m: Host, { span }: Call, object: Aggregate): undefined {
  for (const target of targetsOf(object)) {
    m.loseContents(target.buffer);
    m.emit({ kind: "overwrite", target, bytes: "unknown" }, span, "guess");
  }
}

export function replaceObject(m: Host, call: Call, object: Aggregate, make: () => Value): Value {
  disturb(m, call, object);
  for (const arg of call.values) m.lose(arg);
  write(m, call.receiver!, make());
  return valueFrom(m.unknown);
}

/** The length that a vector's constructor is given, as a number or as another vector. */
function lengthFrom([source, ...others]: readonly Value[]): Value | undefined {
  if (source?.kind === "number") return source;
  return source?.kind === "aggregate" && others.length === 0 ? source.parts.get("#size") : undefined;
}

export function vectors(name: string, allocator: Allocator, usual: Residence): Required<Omit<Library, "constants">> {
  const isOne = (type: Type): boolean => type.kind === "foreign" && type.name === name;
  // One with an allocator of its own may keep its elements anywhere.
  const residenceOf = (type: Type): Residence =>
    type.kind === "foreign" && (type.argumentCount ?? 1) === 1 && ["std", "thrust", undefined].includes(type.qualifier)
      ? usual
      : "foreign";

  function vectorOf(m: Host, type: Type, length: Value | undefined, span: Span, isEmpty = false): Aggregate {
    const short = length || isEmpty ? shortVector(m, type, length) : undefined;
    if (short) return short;
    const element = elementTypeOf(type);
    const count = length && asNumber(m, length);
    const size = count ?? m.parameters.number(SIZE, "");
    const buffer = m.newBuffer(residenceOf(type), element, arrayOf(m, allocator, element, count, span));
    m.emit({ kind: "allocate", buffer, element, emptyLength: isEmpty ? size.scalar : undefined }, span);
    const parts = new Map<string, Value>([
      ["#pointer", pointerInto(buffer)],
      ["#size", size],
    ]);
    return aggregateFrom(m.unknown, type, "", parts);
  }

  /** Numbers in braces, which have no buffer yet. */
  const isListed = (value: Value): boolean =>
    value.kind === "aggregate" &&
    isOne(value.type) &&
    elementTypeOf(value.type).kind === "number" &&
    value.parts.has("0") &&
    !value.parts.has("#pointer");

  function withBuffer(m: Host, list: Aggregate, span: Span): Aggregate {
    const pointer = vectorOf(m, list.type, list.parts.get("#size"), span).parts.get("#pointer") as PointerValue;
    touch(m, pointer, "write", span);
    return withPart(list, "#pointer", pointer);
  }

  return {
    types: [
      {
        names: name,
        construct(m, type, args, span) {
          const [first] = args;
          if (first && isListed(first)) return withBuffer(m, first as Aggregate, span);
          if (first?.kind !== "pointer") for (const arg of args) m.lose(arg);
          if (first && first.kind !== "number") m.emit({ kind: "wait" }, span);
          return vectorOf(m, type, lengthFrom(args), span, !first && residenceOf(type) === "host");
        },
        // One kind of vector assigned to another copies its elements.
        convertsFrom: (value, type) =>
          value.kind === "aggregate" &&
          (isListed(value) || !(isOne(value.type) && residenceOf(value.type) === residenceOf(type))),
      },
    ],
    functions: [
      method("begin cbegin", (m, call, object) => (isOne(object.type) ? elementsOf(m, call, object) : undefined)),
      method("end cend", (m, call, object) => {
        const [start, size] = [isOne(object.type) && elementsOf(m, call, object), object.parts.get("#size")];
        return start && size ? moved(m, start, asNumber(m, size), call.span) : undefined;
      }),
      // It makes room in an empty vector, and leaves its length alone.
      method("reserve", (m, { values: [count], span }, object) => {
        const buffer = isOne(object.type) ? onlyTarget(object)?.buffer : undefined;
        if (!count || !buffer?.allocation || buffer.allocation.size) return undefined;
        m.emit(
          {
            kind: "reserve",
            buffer,
            bytes: arrayOf(m, allocator, buffer.element, asNumber(m, count), span).size!.scalar,
          },
          span,
        );
        return valueFrom(m.unknown);
      }),
      method(RESIZING, (m, call, object) => {
        const length = call.name === "resize" ? call.values[0] : undefined;
        return isOne(object.type)
          ? replaceObject(m, call, object, () => vectorOf(m, object.type, length, call.span))
          : undefined;
      }),
    ],
  };
}
