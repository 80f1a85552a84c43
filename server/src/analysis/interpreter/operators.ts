import type { Span } from "../../syntax/ir";
import { yieldsBoolean, type Operator } from "../values/arithmetic";
import { CALLERS_ARGUMENT, GUESSED_ARGUMENT, NOT_OWN, OVERFLOWED } from "../values/basis";
import { garbageAfter } from "../values/garbage";
import { apply, not } from "../values/scalar";
import { BOOL, commonType, INT, LONG, promoted, type NumberType } from "../values/types";
import { numberValue, samePlace, valueFrom, type NumberValue, type Value } from "../values/value";
import { asNumber, convertNumber, truthOf } from "./conversions";
import type { Machine } from "./machine";
import { moved, read, strideOf, temporary } from "./places";

const KEEPS_OVERFLOW: ReadonlySet<Operator> = new Set(["+", "-", "*"]);

/** Sizes that were chosen apart from each other, as in `total / (w * h)`, may leave a kernel nothing to do. */
function isEmptyByChance({ isFloat }: NumberType, a: NumberValue, b: NumberValue): boolean {
  const isChosen = ({ scalar, basis }: NumberValue): boolean =>
    typeof scalar === "number" &&
    (basis & (GUESSED_ARGUMENT | CALLERS_ARGUMENT)) !== 0 &&
    !(basis & ~(NOT_OWN | CALLERS_ARGUMENT));
  return (
    !isFloat && isChosen(a) && isChosen(b) && (a.scalar as number) > 0 && (a.scalar as number) < (b.scalar as number)
  );
}

export function arithmetic(
  m: Machine,
  operator: Operator,
  left: NumberValue,
  right: NumberValue,
  span: Span,
): NumberValue {
  const isShift = operator === "<<" || operator === ">>";
  const type = isShift ? promoted(left.type) : commonType(left.type, right.type);
  const a = convertNumber(m, left, type, span);
  const b = isShift ? right : convertNumber(m, right, type, span);
  let basis = m.onOperation(operator, a, b, span);
  if (basis & OVERFLOWED && !KEEPS_OVERFLOW.has(operator)) basis &= ~OVERFLOWED;
  const derivation =
    m.side === "host"
      ? { kind: "operation" as const, operator, left, right, span }
      : (left.derivation ?? right.derivation) && garbageAfter(operator, left, right);
  return numberValue(
    yieldsBoolean(operator) ? BOOL : type,
    operator === "/" && isEmptyByChance(type, a, b) ? NaN : apply(operator, type, a.scalar, b.scalar),
    basis,
    derivation,
  );
}

export function negated(m: Machine, value: NumberValue, span: Span): NumberValue {
  return arithmetic(m, "-", numberValue(INT, 0), value, span);
}

export function opposite(condition: NumberValue): NumberValue {
  return numberValue(BOOL, not(condition.scalar), condition.basis);
}

function isPointer(value: Value): boolean {
  return value.type.kind === "pointer" && value.kind !== "aggregate";
}

function isNull(value: Value): boolean {
  return value.kind === "pointer" ? !value.memory : value.kind === "number" && value.scalar === 0;
}

function onPointers(m: Machine, operator: Operator, left: Value, right: Value, span: Span): Value {
  if ((operator === "==" || operator === "!=") && (isNull(left) || isNull(right))) {
    const exists = truthOf(m, isNull(left) ? right : left);
    return operator === "!=" ? exists : opposite(exists);
  }
  if (left.kind === "pointer" && right.kind === "pointer" && left.memory === right.memory) {
    const result = apply(operator, LONG, left.offset, right.offset);
    const basis = left.basis | right.basis;
    if (operator !== "-") return numberValue(BOOL, result, basis);
    return numberValue(LONG, apply("/", LONG, result, strideOf(left.type.to)), basis);
  }
  // `this != &other`.
  if ((operator === "==" || operator === "!=") && left.kind === "address" && right.kind === "address") {
    const isSame = samePlace(left.place, right.place);
    const isKnown = isSame ? !left.place.isPunned && !right.place.isPunned : left.place.cell !== right.place.cell;
    if (isKnown) return numberValue(BOOL, Number(isSame === (operator === "==")));
  }
  if (operator === "+" && !isPointer(left)) return moved(m, right, asNumber(m, left), span);
  if (operator === "+") return moved(m, left, asNumber(m, right), span);
  if (operator === "-" && !isPointer(right)) return moved(m, left, negated(m, asNumber(m, right), span), span);
  return valueFrom(m.unknown, yieldsBoolean(operator) ? BOOL : LONG);
}

export function operate(m: Machine, operator: Operator, left: Value, right: Value, span: Span): Value {
  if (left.kind === "number" && right.kind === "number") return arithmetic(m, operator, left, right, span);
  // `cout << pointer` and the like.
  if (operator === "<<" && left.kind === "aggregate" && right.kind !== "number") return left;
  if (isPointer(left) || isPointer(right)) return onPointers(m, operator, left, right, span);
  // Comparing two containers reads their elements.
  for (const side of left.kind === "aggregate" && yieldsBoolean(operator) ? [left, right] : []) {
    const first = m.elementOfForeign?.(temporary(side), "front", span);
    if (first) read(m, first);
  }
  const overloaded = [left, right].find(({ type }) => type.kind === "record");
  if (overloaded) return valueFrom(m.unknown, yieldsBoolean(operator) ? BOOL : overloaded.type);
  return arithmetic(m, operator, asNumber(m, left), asNumber(m, right), span);
}
