// Standard containers of pointers, streams and events. Their elements are parts of the variable, as an array's are.
import type { Span } from "../../syntax/ir";
import { buffersIn } from "../host/buffers";
import type { Host } from "../host/host";
import { isHandleType } from "../host/streams";
import { ELEMENTS } from "../host/tables";
import { asNumber } from "../interpreter/conversions";
import { needsDestruction } from "../interpreter/objects";
import { arithmetic } from "../interpreter/operators";
import { addressOf, assign, elementAt, forget, read, temporary, write } from "../interpreter/places";
import type { Place } from "../interpreter/places";
import { constantOf } from "../values/scalar";
import { INT, SIZE, UNKNOWN_TYPE, type Type } from "../values/types";
import { aggregateFrom, numberValue, partOf, valueFrom, variablePlace, withPart } from "../values/value";
import type { Aggregate, Value } from "../values/value";
import { methodOf, type Call, type Model } from "./model";

const MAX_ELEMENTS = 16;
const ZERO = numberValue(SIZE, 0);

export function isStandard(type: Type, ...names: string[]): boolean {
  return type.kind === "foreign" && names.includes(type.name) && (type.qualifier ?? "std") === "std";
}

/** The container, if its elements are followed. */
export function followed(value: Value | undefined): Aggregate | undefined {
  return value?.kind === "aggregate" && value.parts.has(ELEMENTS) ? value : undefined;
}

function holdsHandles(type: Type): boolean {
  if (type.kind === "record") return [...type.fields.values()].some((field) => holdsHandles(field.type));
  return type.kind === "pointer" || isHandleType(type);
}

/** A vector whose elements are followed, if it is short, and they need no destructor. */
export function shortVector(m: Host, type: Type, length: Value = ZERO): Aggregate | undefined {
  const of = type.kind === "foreign" && isStandard(type, "vector") && type.argumentCount === 1 && type.element;
  const isShort = length.kind === "number" && constantOf(length.scalar)! <= MAX_ELEMENTS;
  if (!of || !isShort || !holdsHandles(of) || needsDestruction(m, of)) return undefined;
  const elements = valueFrom(m.unknown, { kind: "array", of, length: NaN });
  return aggregateFrom(m.unknown, type, "", new Map(Object.entries({ [ELEMENTS]: elements, "#size": length })));
}

function partIn(m: Host, whole: Place, key: string, type: Type): Place {
  if (whole.kind === "variable")
    return variablePlace(whole.cell, [...whole.steps, { key, type }], type, whole.isPunned);
  return temporary(partOf(read(m, whole) as Aggregate, key, type));
}

function elementsIn(m: Host, place: Place, object: Aggregate): Place {
  return partIn(m, place, ELEMENTS, object.parts.get(ELEMENTS)?.type ?? UNKNOWN_TYPE);
}

function giveUp(m: Host, place: Place): undefined {
  if (place.kind === "variable") forget(m, place);
  else m.lose(read(m, place));
}

/** The element that `[key]`, `at(key)`, `front()` or `back()` names. A map's are followed while its keys are literals. */
export function elementOfContainer(m: Host, place: Place, name: string, span: Span, key?: Value): Place | undefined {
  const isMap = isStandard(place.type, "map", "unordered_map");
  const isIndexed = /^(operator\[\]|at|front|back)$/.test(name) && (isMap || isStandard(place.type, "vector"));
  const object = isIndexed && place.kind !== "memory" ? read(m, place) : undefined;
  if (object?.kind !== "aggregate") return undefined;
  if (isMap) {
    const text = key?.kind === "pointer" && key.offset === 0 ? key.memory?.text : undefined;
    if (text) return partIn(m, elementsIn(m, place, object), text, UNKNOWN_TYPE);
    return followed(object) && giveUp(m, place);
  }
  const last = (): Value => arithmetic(m, "-", asNumber(m, partOf(object, "#size", SIZE)), numberValue(INT, 1), span);
  const index = asNumber(m, key ?? (name === "back" ? last() : ZERO));
  return elementAt(m, followed(object) ? elementsIn(m, place, object) : place, index, span);
}

function onVector(names: string, apply: (m: Host, call: Call, object: Aggregate) => Value | undefined): Model {
  return methodOf(
    (object) => (object && isStandard(object.type, "vector") ? followed(object) : undefined),
    names,
    apply,
  );
}

function append(
  m: Host,
  { name, receiver, values: [item, ...others], span }: Call,
  object: Aggregate,
): Value | undefined {
  const length = constantOf(asNumber(m, partOf(object, "#size", SIZE)).scalar) ?? Infinity;
  const isBuilt = name === "emplace_back" && item?.kind !== "pointer";
  if (!item || others.length > 0 || isBuilt || length >= MAX_ELEMENTS) return undefined;
  write(m, receiver!, withPart(object, "#size", numberValue(SIZE, length + 1)));
  assign(m, elementAt(m, elementsIn(m, receiver!, object), numberValue(SIZE, length), span), item);
  for (const buffer of buffersIn(item)) if (buffer.allocation) m.emit({ kind: "hold", buffer, isInArray: true }, span);
  return valueFrom(m.unknown);
}

export const containerMethods: readonly Model[] = [
  onVector("push_back emplace_back", append),
  onVector("size", (_m, _call, object) => partOf(object, "#size", SIZE)),
  onVector("reserve", (m) => valueFrom(m.unknown)),
  onVector("data", (m, { receiver, span }, object) =>
    addressOf(m, elementAt(m, elementsIn(m, receiver!, object), ZERO, span)),
  ),
  // What else is done with it is not followed.
  methodOf(followed, "*", (m, { receiver }) => giveUp(m, receiver!)),
];
