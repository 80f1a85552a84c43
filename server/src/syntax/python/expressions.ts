// Works out the value of an expression.
import { textAt, type Location } from "../../source/file";
import { arrayAttribute, asArray, suggestsArray } from "./arrays";
import { call, invoke } from "./calls";
import { compiledAttribute } from "./compilers";
import { pairsOf, textAttribute } from "./library";
import { readLiteral } from "./literals";
import type { Machine } from "./machine";
import { arithmetic, asQuantity, compound, hidden, literal, negated, opposite } from "./numbers";
import { compare, itemAt, operate, sliceAt, truthOf } from "./operators";
import { child, childrenIn, childText, type PythonNode } from "./parser";
import { assign, lookUp } from "./scopes";
import { filledIn, ingredientsOf, makeText, specifierAt } from "./texts";
import {
  constantOf,
  itemsOf,
  mappingOf,
  NONE,
  sequenceOf,
  touch,
  unknownAt,
  type Argument,
  type Scope,
  type UserClass,
  type Value,
} from "./values";

const TESTS_NO_SIZE = /["']|\b(?:is|dtype|device|n?dim)\b/;

export function evaluate(m: Machine, node: PythonNode, scope: Scope): Value {
  m.step();
  const of = (inner: PythonNode | undefined): Value => (inner ? evaluate(m, inner, scope) : unknownAt(node));
  const operand = (inner: PythonNode | undefined): Argument => ({ value: of(inner), at: inner ?? node });
  switch (node.type) {
    case "identifier":
      return usedAt(lookUp(scope, textAt(node)), node);
    case "integer":
    case "float": {
      const type = node.type === "float" ? "float" : "int";
      return { ...literal(Number(textAt(node).replaceAll("_", "")), node, type), dtype: `${type}64` };
    }
    case "true":
    case "false":
      return literal(node.type === "true", node);
    case "none":
      return NONE;
    case "string":
    case "concatenated_string":
      return stringAt(m, node, scope);
    case "parenthesized_expression": {
      const inner = of(node.children[0]);
      return inner.kind === "number"
        ? compound({ op: "group", operands: [inner] }, inner.type, node, inner.value)
        : inner;
    }
    case "await":
      return of(node.children[0]);
    case "tuple":
    case "list":
    case "set":
    case "expression_list":
      return listAt(m, node, scope);
    case "dictionary":
      return mappingOf(
        node.children.flatMap((each): [Value, Value][] =>
          each.type === "pair" ? [[of(child(each, "key")), of(child(each, "value"))]] : pairsOf(of(each.children[0])),
        ),
      );
    case "pair":
      return sequenceOf([of(child(node, "key")), of(child(node, "value"))]);
    case "list_comprehension":
    case "set_comprehension":
    case "generator_expression":
      return comprehension(m, node, childrenAfterBody(node), { variables: new Map(), parent: scope });
    case "dictionary_comprehension": {
      const pairs = itemsOf(comprehension(m, node, childrenAfterBody(node), { variables: new Map(), parent: scope }));
      return pairs ? mappingOf(pairs.map((pair) => itemsOf(pair) as [Value, Value])) : unknownAt(node);
    }
    case "attribute":
      return usedAt(attributeOf(m, of(child(node, "object")), childText(node, "attribute"), node), node);
    case "subscript":
      return subscript(m, node, scope);
    case "call":
      return call(m, node, scope);
    case "lambda": {
      const definition = { node, scope, decorators: "" };
      m.functions.push(definition);
      return { kind: "function", definition };
    }
    case "named_expression": {
      const value = of(child(node, "value"));
      assign(m, child(node, "name"), value, scope);
      return value;
    }
    case "binary_operator": {
      const operator = childText(node, "operator");
      const result = operate(m, operator, operand(child(node, "left")), operand(child(node, "right")), node);
      m.hasTestedSizes ||= result.kind === "number" && /^[%&]$/.test(operator);
      return result;
    }
    case "unary_operator": {
      const [operator, { value, at }] = [childText(node, "operator"), operand(child(node, "argument"))];
      const number = asQuantity(value, at);
      if (!number || operator === "+") return value;
      return operator === "-" ? negated(number, node) : arithmetic("-", negated(number, node), literal(1, node), node);
    }
    case "not_operator":
      return opposite(truthOf(of(child(node, "argument")), node) ?? hidden(node), node);
    case "boolean_operator":
      return logical(m, node, scope);
    case "comparison_operator": {
      const operands = node.children.filter(({ field }) => !field).map(operand);
      const results = childrenIn(node, "operators").map((operator, index) =>
        operands[index + 1] ? compare(textAt(operator), operands[index]!, operands[index + 1]!, node) : unknownAt(node),
      );
      m.hasTestedSizes ||= !TESTS_NO_SIZE.test(textAt(node));
      if (results.length < 2) return results[0] ?? unknownAt(node);
      return results.map((each) => truthOf(each, node) ?? hidden(node)).reduce((a, b) => arithmetic("&&", a, b, node));
    }
    case "conditional_expression": {
      const [yes, test, no] = node.children;
      const condition = truthOf(of(test), node) ?? hidden(node);
      if (condition.value !== undefined) return of(condition.value ? yes : no);
      const [a, b] = [of(yes), of(no)];
      const [x, y] = [asQuantity(a, node), asQuantity(b, node)];
      const isNumber = x && y && (a.kind === "number" || b.kind === "number");
      if (isNumber) return compound({ op: "choice", operands: [condition, x, y] }, x.type, node);
      // Either text is one that the program allows.
      return a.kind === "text" || a.kind === "entry" || a.kind === "compiled" ? a : unknownAt(node);
    }
    default:
      for (const inner of node.children) of(inner);
      return unknownAt(node);
  }
}

function usedAt(value: Value, at: Location): Value {
  return value.kind === "number" ? { ...value, at } : value;
}

function stringAt(m: Machine, node: PythonNode, scope: Scope): Value {
  const values: Value[] = [];
  const fragments = (node.type === "string" ? [node] : node.children).map(readLiteral).flatMap(({ parts, quoting }) =>
    parts.flatMap((part) => {
      if (!("type" in part)) return part;
      const expression = child(part, "expression");
      values.push(expression ? evaluate(m, expression, scope) : unknownAt(part));
      return filledIn(values.at(-1), part, quoting, specifierAt(child(part, "format_specifier")));
    }),
  );
  return makeText(m, fragments, values);
}

function listAt(m: Machine, node: PythonNode, scope: Scope): Value {
  const items: Value[] = [];
  let known = Infinity;
  for (const each of node.children) {
    const isSpread = each.type === "list_splat" && each.children[0];
    const value = evaluate(m, isSpread ? each.children[0]! : each, scope);
    const more = isSpread ? itemsOf(value) : [value];
    if (!more) known = Math.min(known, items.length);
    for (const item of more ?? []) items.push(item);
  }
  m.step(items.length >> 4);
  return sequenceOf(items.slice(0, known), known < Infinity);
}

function childrenAfterBody({ children }: PythonNode): PythonNode[] {
  return children.filter(({ field }) => field !== "body");
}

/** Each round of a long one costs steps that the launches may need. */
const MAX_COMPREHENSION_STEPS = 10_000;

function comprehension(m: Machine, node: PythonNode, [clause, ...rest]: readonly PythonNode[], scope: Scope): Value {
  if (!clause) return sequenceOf([evaluate(m, child(node, "body") ?? node.children[0]!, scope)]);
  const subject = child(clause, "right") ?? clause.children[0];
  const value = subject ? evaluate(m, subject, scope) : unknownAt(clause);
  if (clause.type !== "for_in_clause") {
    const holds = truthOf(value, clause)?.value;
    return holds ? comprehension(m, node, rest, scope) : sequenceOf([], holds === undefined);
  }
  const items: Value[] = [];
  const deadline = m.steps + MAX_COMPREHENSION_STEPS;
  for (const item of itemsOf(value) ?? [unknownAt(clause)]) {
    assign(m, child(clause, "left"), item, scope);
    const made = itemsOf(comprehension(m, node, rest, scope));
    if (!made || m.steps > deadline) return sequenceOf(items, true);
    items.push(...made);
  }
  return itemsOf(value) ? sequenceOf(items) : sequenceOf([], true);
}

function logical(m: Machine, node: PythonNode, scope: Scope): Value {
  const [left, right] = [child(node, "left")!, child(node, "right")!];
  const isAnd = childText(node, "operator") === "and";
  const first = evaluate(m, left, scope);
  const holds = truthOf(first, left) ?? hidden(left);
  if (holds.value !== undefined && Boolean(holds.value) !== isAnd) return first;
  const second = evaluate(m, right, scope);
  if (holds.value !== undefined) return second;
  const other = truthOf(second, right) ?? hidden(right);
  // `size or 256` gives one of its operands.
  if (second.kind === "number" && other.type !== "bool" && holds.type !== "bool")
    return compound(
      { op: "choice", operands: isAnd ? [holds, other, holds] : [holds, holds, other] },
      other.type,
      node,
    );
  return arithmetic(isAnd ? "&&" : "||", holds, other, node);
}

function subscript(m: Machine, node: PythonNode, scope: Scope): Value {
  const holder = evaluate(m, child(node, "value")!, scope);
  // A part of an array is a view of it.
  if (holder.kind === "array" || holder.kind === "method") touch(holder);
  const indices = childrenIn(node, "subscript");
  const [index] = indices;
  if (index?.type !== "slice" || indices.length > 1) {
    const values = indices.map((each) => evaluate(m, each, scope));
    return itemAt(holder, values.length === 1 ? values[0]! : sequenceOf(values), node);
  }
  const bounds: (number | undefined)[] = [];
  let [position, at] = [0, index.start];
  for (const bound of index.children) {
    position += textAt({ ...index, start: at, end: bound.start }).split(":").length - 1;
    bounds[position] = constantOf(evaluate(m, bound, scope)) ?? NaN;
    at = bound.end;
  }
  return sliceAt(holder, bounds, node);
}

export function memberOf({ members, bases }: UserClass, name: string): Value | undefined {
  return (
    members.get(name) ?? bases.map((base) => (base.kind === "class" ? memberOf(base, name) : undefined)).find(Boolean)
  );
}

export function attributeOf(m: Machine, holder: Value, name: string, at: Location): Value {
  switch (holder.kind) {
    case "library":
      return { kind: "library", path: `${holder.path}.${name}` };
    case "text":
      return textAttribute(holder, name, at);
    case "array":
      return arrayAttribute(holder, name, at);
    case "compiled":
      return compiledAttribute(holder.source, name);
    case "class":
    case "instance": {
      const own = holder.kind === "instance" ? holder.fields.get(name) : undefined;
      const type = holder.kind === "class" ? holder : holder.of;
      const member = own ?? (type && memberOf(type, name)) ?? unknownAt(at);
      if (own || member.kind !== "function") return member;
      const { decorators } = member.definition;
      const self = decorators.includes("classmethod") ? type : holder.kind === "instance" ? holder : undefined;
      if (/property\s/.test(decorators))
        return invoke(m, { ...member, self }, { at, callee: at, args: [], keywords: new Map() });
      return decorators.includes("staticmethod") ? member : { ...member, self };
    }
    case "unknown": {
      const ingredients = ingredientsOf(holder);
      if (suggestsArray(name) && ingredients.length === 0) return arrayAttribute(asArray(holder)!, name, at);
      const known = (holder.attributes ??= new Map<string, Value>());
      if (!known.has(name)) known.set(name, { ...unknownAt(at), ingredients });
      return known.get(name)!;
    }
    default:
      return { kind: "method", receiver: holder, name };
  }
}
