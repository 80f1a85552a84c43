// Python's operators and subscripts, on values of any kind.
import type { Location } from "../../source/file";
import { elementwise, indexShape } from "./arrays";
import { joinedPath } from "./library";
import type { Machine } from "./machine";
import { arithmetic, asQuantity, literal, opposite } from "./numbers";
import { filledIn, ingredientsOf, interpolated, makeText } from "./texts";
import {
  constantOf,
  itemsOf,
  keyOf,
  sequenceOf,
  stringOf,
  unknownAt,
  type Argument,
  type Quantity,
  type Value,
} from "./values";

const MAX_REPEATS = 256;

/** A number that is 0 where the value is false. Undefined where nothing can be said. */
export function truthOf(value: Value, at: Location): Quantity | undefined {
  if (value.kind === "none") return literal(false, at);
  if (value.kind === "number" || value.kind === "unknown") return asQuantity(value, at);
  if (/^(?:instance|function|class|compiled|entry)$/.test(value.kind)) return literal(true, at);
  const length = (stringOf(value) ?? itemsOf(value))?.length;
  return length === undefined ? undefined : literal(length > 0, at);
}

export function operate(m: Machine, operator: string, left: Argument, right: Argument, at: Location): Value {
  const [a, b] = [left.value, right.value];
  if (a.kind === "array" || b.kind === "array") return elementwise(operator, a, b, at);
  if (operator === "/" && a.kind === "text") return joinedPath([a, b], at, "path");
  if (operator === "%" && a.kind === "text")
    return makeText(m, interpolated(a, b), [a, ...(b.kind === "mapping" ? b.entries.values() : (itemsOf(b) ?? [b]))]);
  if (operator === "+" && (a.kind === "text" || b.kind === "text"))
    return makeText(m, [...filledIn(a, left.at), ...filledIn(b, right.at)], [a, b]);
  if (a.kind === "sequence" && operator === "+") {
    m.step(a.items.length >> 4);
    const rest = b.kind === "sequence" && !a.isPartial ? b : sequenceOf([], true);
    return sequenceOf([...a.items, ...rest.items], rest.isPartial);
  }
  const times = operator === "*" ? (constantOf(b) ?? NaN) : NaN;
  if (times >= 0 && times <= MAX_REPEATS && (a.kind === "text" || a.kind === "sequence")) {
    m.step((times * (a.kind === "text" ? a.fragments : a.items).length) >> 4);
    const repeated = <Item>(items: readonly Item[]): Item[] => Array.from({ length: times }, () => items).flat();
    return a.kind === "text" ? makeText(m, repeated(a.fragments), [a]) : sequenceOf(repeated(a.items), a.isPartial);
  }
  const ingredients = [a, b].flatMap(ingredientsOf);
  const [x, y] = [asQuantity(a, left.at), asQuantity(b, right.at)];
  // Unknown operands may be arrays, or strings.
  const isNumeric =
    operator === "//" || [a, b].some((each) => each.kind === "number" || (each.kind === "unknown" && each.isInput));
  return x && y && isNumeric && ingredients.length === 0
    ? arithmetic(operator, x, y, at)
    : { ...unknownAt(at), ingredients };
}

function isIn(item: Value, collection: Value, at: Location): Value {
  const [key, keys] = [keyOf(item), itemsOf(collection)?.map(keyOf)];
  if (keys?.length === 0) return literal(false, at);
  if (key !== undefined && keys && !keys.includes(undefined)) return literal(keys.includes(key), at);
  const [number, others] = [asQuantity(item, at), itemsOf(collection)];
  if (!number || !others?.every((each) => each.kind === "number")) return unknownAt(at);
  return others.map((each) => arithmetic("==", number, each, at)).reduce((a, b) => arithmetic("||", a, b, at));
}

export function compare(operator: string, left: Argument, right: Argument, at: Location): Value {
  const [a, b] = [left.value, right.value];
  if (/^(?:not\s+in|is\s+not)$/.test(operator)) {
    const holds = compare(operator.startsWith("not") ? "in" : "is", left, right, at);
    return holds.kind === "number" ? opposite(holds, at) : holds;
  }
  if (operator === "in") return isIn(a, b, at);
  if (operator === "is") {
    const isKnown = [a, b].every(({ kind }) => kind !== "unknown" && kind !== "library");
    return isKnown && (a.kind === "none" || b.kind === "none") ? literal(a.kind === b.kind, at) : unknownAt(at);
  }
  if (a.kind === "array" || b.kind === "array") return elementwise(operator, a, b, at);
  const [x, y] = [asQuantity(a, left.at), asQuantity(b, right.at)];
  if (x && y) return arithmetic(operator, x, y, at);
  const [first, second] = [keyOf(a), keyOf(b)];
  if (first === undefined || second === undefined || !/^[=!]=$/.test(operator)) return unknownAt(at);
  return literal((first === second) === (operator === "=="), at);
}

export function itemAt(holder: Value, index: Value, at: Location): Value {
  const position = constantOf(index);
  if (holder.kind === "library" && holder.path === "sys.argv") return { ...unknownAt(at), isInput: true };
  if (holder.kind === "shape" && position !== undefined) return indexShape(holder.shape, position, at);
  if (holder.kind === "mapping") {
    const key = index.kind === "library" ? index.path : keyOf(index);
    // Whichever entry is meant, the first is one that the program allows. Numbers of two tables must not be mixed.
    const [first] = holder.entries.values();
    const allowed = first?.kind === "text" && (key === undefined || index.kind === "library") ? first : undefined;
    return (key === undefined ? undefined : holder.entries.get(key)) ?? allowed ?? unknownAt(at);
  }
  const isKnown = holder.kind === "sequence" && position !== undefined && (position >= 0 || !holder.isPartial);
  const item = isKnown ? holder.items.at(position) : undefined;
  return item?.kind === "number" ? { ...item, at } : (item ?? { ...unknownAt(at), ingredients: ingredientsOf(holder) });
}

/** A bound that is left out is undefined, and one that is not known is NaN. */
export function sliceAt(
  holder: Value,
  [start = 0, end, step = 1]: readonly (number | undefined)[],
  at: Location,
): Value {
  const items = itemsOf(holder);
  if (items && step === -1 && start === 0 && end === undefined) return sequenceOf(items.toReversed());
  if (step === 1 && !Number.isNaN(start + (end ?? 0))) {
    if (items) return sequenceOf(items.slice(start, end));
    if (holder.kind === "shape" && start >= 0 && end! - start <= 8)
      return sequenceOf(
        Array.from({ length: end! - start }, (_, index) => indexShape(holder.shape, start + index, at)),
      );
  }
  return { ...unknownAt(at), ingredients: ingredientsOf(holder) };
}
