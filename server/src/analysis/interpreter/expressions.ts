import type { Assignment, Binary, Cast, Conditional, Expression, Index, Unary, Update } from "../../syntax/ir";
import { GUESS } from "../guesses";
import { and, or } from "../values/scalar";
import { BOOL, BUILT_IN_TYPES, CHAR, INT, pointerTo, UNKNOWN_TYPE, type NumberType, type Type } from "../values/types";
import { blend, NULL, numberValue, pointerValue, valueFrom, type NumberValue, type Value } from "../values/value";
import { callMethod, evaluateCall } from "./calls";
import { addressIn, asNumber, convert, truthOf } from "./conversions";
import { assignObject, copyOf } from "./copying";
import { create, dispose } from "./heap";
import { textOfLiteral } from "./literals";
import type { Machine } from "./machine";
import { membersNamed, placeOfName } from "./names";
import { evaluateList, needsDestruction } from "./objects";
import { arithmetic, negated, operate, opposite } from "./operators";
import { addressOf, dereference, elementAt, fieldOf, forget, read, temporary, write, type Place } from "./places";
import { isPlain, simpleName } from "./shapes";
import { evaluateSizeOf } from "./sizeof";
import { NOWHERE } from "./state";
import { resolveType } from "./type-resolution";

const INPUT_STREAM = /^w?(i|if|f|io|istring|string)stream$/;
const ONE = numberValue(INT, 1);

export function evaluate(m: Machine, expression: Expression): Value {
  m.tick();
  switch (expression.kind) {
    case "number":
      return numberValue((BUILT_IN_TYPES.get(expression.type) as NumberType | undefined) ?? INT, expression.value);
    case "string":
      return pointerValue(pointerTo(CHAR), { name: "", exists: 1, text: textOfLiteral(expression) }, 0);
    case "null":
      return NULL;
    case "name":
    case "index":
    case "member":
    case "call":
      return read(m, placeOf(m, expression));
    case "unary":
      return unary(m, expression);
    case "update":
      return update(m, expression);
    case "binary":
      return binary(m, expression);
    case "assign":
      return assignment(m, expression);
    case "conditional":
      return conditional(m, expression);
    case "cast":
      return convert(m, evaluate(m, expression.operand), resolveType(m, expression.type), expression.span);
    case "sizeof":
      return evaluateSizeOf(m, expression);
    case "list":
      return evaluateList(m, expression);
    case "lambda": {
      const closure = { declaration: expression.function, scope: m.scope };
      return { kind: "function", type: UNKNOWN_TYPE, name: [{ text: "" }], templateArguments: [], closure };
    }
    case "new":
      return create(m, expression);
    case "delete":
      dispose(m, expression);
      break;
    case "launch":
      if (m.launch) m.launch(expression);
      else {
        // A kernel that a kernel launches is not run.
        for (const arg of expression.args) m.lose?.(evaluate(m, arg));
        m.onUnseenCode?.();
      }
      break;
    case "expansion":
      break;
    case "unknown":
      forgetNames(m, expression.names);
  }
  return valueFrom(m.unknown);
}

export function placeOf(m: Machine, expression: Expression): Place {
  switch (expression.kind) {
    case "name": {
      const place = placeOfName(m, expression);
      m.onName?.(expression, place);
      return place;
    }
    case "index":
      return subscript(m, expression);
    case "member": {
      const { base, member, isArrow, span } = expression;
      const object = isArrow ? dereference(m, evaluate(m, base), span) : placeOf(m, base);
      const { type } = object;
      const shared = type.kind === "record" && !type.fields.has(member.text) && membersNamed(m, type, member.text);
      return shared
        ? placeOfName(m, { kind: "name", name: [member], span }, shared)
        : fieldOf(m, object, member.text, span);
    }
    case "call":
      return evaluateCall(m, expression);
    case "unary":
      if (expression.operator === "*") return dereference(m, evaluate(m, expression.operand), expression.span);
      break;
    case "cast":
      if (expression.type.kind === "reference") {
        const address = addressOf(m, placeOf(m, expression.operand));
        return dereference(m, convert(m, address, pointerTo(resolveType(m, expression.type))), expression.span);
      }
      break;
    default:
  }
  return temporary(evaluate(m, expression));
}

export function conditionOf(m: Machine, expression: Expression): NumberValue {
  return truthOf(m, evaluate(m, expression));
}

/** Evaluates on a dead state, where nothing is observed and nothing lasts. */
export function typeOfExpression(m: Machine, expression: Expression): Type {
  const { state } = m;
  m.state = state.copy(NOWHERE);
  const { type } = placeOf(m, expression);
  m.state = state;
  return type;
}

export function forgetNames(m: Machine, names: readonly string[]): void {
  for (const name of names) {
    const binding = m.scope.find(name);
    if (binding?.kind === "variable") forget(m, binding);
  }
  // What names nothing, as `__LINE__`, does nothing.
  if (names.length > 0) m.onUnseenCode?.();
}

function subscript(m: Machine, { base, index, span }: Index): Place {
  const object = placeOf(m, base);
  if (object.type.kind === "record" && membersNamed(m, object.type, "operator[]")) {
    return callMethod(m, object, {
      span,
      name: [{ text: "operator[]" }],
      args: [placeOf(m, index)],
      argSpans: [index.span],
      templateArguments: [],
    });
  }
  const key = evaluate(m, index);
  return m.elementOfForeign?.(object, "operator[]", span, key) ?? elementAt(m, object, asNumber(m, key), span);
}

/** What is streamed into one, as in `ASSERT_EQ(a, b) << why`, is evaluated only if it fails. */
function isAssertion(expression: Expression): boolean {
  if (expression.kind === "binary") return expression.operator === "<<" && isAssertion(expression.left);
  const name = expression.kind === "call" ? simpleName(expression.callee) : undefined;
  return name !== undefined && name === name.toUpperCase() && GUESS.asserts(name);
}

/** Its class has an `operator&`, which may give the address of anything. */
function hasOwnAddress(m: Machine, { type }: Place): boolean {
  const overloads = type.kind === "record" ? membersNamed(m, type, "operator&")?.declarations : undefined;
  return overloads?.some((each) => each.kind === "function" && each.parameters.length === 0) ?? false;
}

function unary(m: Machine, expression: Unary): Value {
  const { operator, operand, span } = expression;
  switch (operator) {
    case "*":
      return read(m, placeOf(m, expression));
    case "&": {
      const place = placeOf(m, operand);
      if (hasOwnAddress(m, place)) return valueFrom(m.unknown);
      const address = addressOf(m, place);
      // It stands in for some place that was lost track of.
      if (place.kind === "temporary" && address.kind === "address") m.loseVariable?.(address.place.cell);
      return address;
    }
    case "!":
      return opposite(conditionOf(m, operand));
    case "+":
      return evaluate(m, operand);
    case "-":
      return negated(m, asNumber(m, evaluate(m, operand)), span);
    case "~":
      return arithmetic(m, "-", numberValue(INT, -1), asNumber(m, evaluate(m, operand)), span);
  }
}

function update(m: Machine, { operator, target, isPrefix, span }: Update): Value {
  const place = placeOf(m, target);
  const before = read(m, place);
  const after = convert(m, operate(m, operator === "++" ? "+" : "-", before, ONE, span), place.type);
  write(m, place, after);
  return isPrefix ? after : before;
}

function assignment(m: Machine, { operator, target, value: source, span }: Assignment): Value {
  const origin = operator || m.side !== "host" ? undefined : placeOf(m, source);
  const object = origin?.type.kind === "record" ? placeOf(m, target) : undefined;
  if (origin && object && assignObject(m, object, origin, span)) return valueFrom(m.unknown, object.type);
  const given = origin ? copyOf(m, origin) : evaluate(m, source);
  const place = object ?? placeOf(m, target);
  const value = convert(
    m,
    operator ? operate(m, operator, read(m, place), given, span) : given,
    place.type,
    source.span,
  );
  if (needsDestruction(m, place.type)) {
    m.lose?.(read(m, place));
    m.lose?.(value);
  }
  write(m, place, value);
  return value;
}

/** The operand of `%` or `&`. A pointer that is cast to test its alignment goes nowhere. */
function lowBits(m: Machine, { operand, type, span }: Cast): Value {
  const value = evaluate(m, operand);
  return convert(m, value.kind === "pointer" ? addressIn(m, value) : value, resolveType(m, type), span);
}

function binary(m: Machine, { operator, left, right, span }: Binary): Value {
  if (operator === "&&" || operator === "||") {
    const first = conditionOf(m, left);
    const goesOn = operator === "&&" ? first : opposite(first);
    let second = numberValue(BOOL, Number(operator === "&&"));
    if (isPlain(right)) {
      if (first.derivation) m.onTest?.(first, left.span);
      second = conditionOf(m, right);
    } else {
      const test = (): void => {
        second = conditionOf(m, right);
        if (second.derivation) m.onTest?.(second, right.span);
      };
      m.structured(false, () => m.branch(goesOn, span, test));
    }
    return numberValue(BOOL, (operator === "&&" ? and : or)(first.scalar, second.scalar), first.basis | second.basis);
  }
  if (operator === "<<" && isAssertion(left)) return evaluate(m, left);
  const a = (operator === "%" || operator === "&") && left.kind === "cast" ? lowBits(m, left) : evaluate(m, left);
  if (operator === ",") return evaluate(m, right);
  if (operator === ">>" && a.type.kind === "foreign" && INPUT_STREAM.test(a.type.name)) {
    const call = {
      span,
      name: "operator>>",
      qualifiers: [],
      templateArguments: [],
      argSpans: [],
      returns: UNKNOWN_TYPE,
    };
    m.callForeign({ ...call, args: [temporary(addressOf(m, placeOf(m, right)))] });
    return a;
  }
  return operate(m, operator, a, evaluate(m, right), span);
}

function conditional(m: Machine, expression: Conditional): Value {
  const condition = conditionOf(m, expression.condition);
  if (condition.derivation) m.onTest?.(condition, expression.condition.span);
  const holds = numberValue(BOOL, m.decidable(condition.scalar), condition.basis);
  const sides: (Value | undefined)[] = [];
  const side = (index: number, operand: Expression) => (): void => void (sides[index] = evaluate(m, operand));
  m.structured(false, () => m.branch(holds, expression.span, side(0, expression.then), side(1, expression.otherwise)));
  const [a, b] = sides;
  const type = [a, b].find((value) => value?.kind === "pointer" && value.memory)?.type;
  const alike = (value: Value): Value => (type ? convert(m, value, type) : value);
  const value = a && b ? blend(holds.scalar, alike(a), alike(b), m.unknown) : (a ?? b ?? valueFrom(m.unknown));
  return value.kind === "number"
    ? numberValue(value.type, value.scalar, value.basis | condition.basis, value.derivation)
    : value;
}
