// Python's arithmetic, said in the operators of C++.
import { textAt, type Location } from "../../source/file";
import type { Form, Quantity, Value, Variable } from "./values";

/** A longer formula is kept as its value alone. */
const MAX_WEIGHT = 100;
const MAX_SPELLING = 40;
const INT_LIMIT = 2 ** 31;

type Operation = (a: number, b: number) => number | boolean;

const bitwise =
  (operation: (a: bigint, b: bigint) => bigint): Operation =>
  (a, b) =>
    Number.isSafeInteger(a) && Number.isSafeInteger(b) ? Number(operation(BigInt(a), BigInt(b))) : NaN;

const OPERATIONS: Readonly<Record<string, Operation>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "//": (a, b) => Math.floor(a / b),
  "%": (a, b) => a - b * Math.floor(a / b),
  "**": (a, b) => a ** b,
  "<<": (a, b) => a * 2 ** b,
  ">>": (a, b) => Math.floor(a / 2 ** b),
  "&": bitwise((a, b) => a & b),
  "|": bitwise((a, b) => a | b),
  "^": bitwise((a, b) => a ^ b),
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "&&": (a, b) => a !== 0 && b !== 0,
  "||": (a, b) => a !== 0 || b !== 0,
};
const GIVES_BOOL = /^(?:[<>]=?|[=!]=|&&|\|\|)$/;

export function literal(value: number | boolean, at: Location, type?: Quantity["type"]): Quantity {
  const number = Number(value);
  const kind = type ?? (typeof value === "boolean" ? "bool" : Number.isInteger(value) ? "int" : "float");
  const isExact = kind === "float" ? Number.isFinite(number) : Number.isSafeInteger(number);
  return isExact ? { kind: "number", type: kind, at, value: number, form: { op: "literal" }, weight: 1 } : hidden(at);
}

export function variableOf(variable: Variable, type: Quantity["type"] = "int", value?: number): Quantity {
  return { kind: "number", type, at: variable.at, value, form: { op: "variable", variable }, weight: 1 };
}

/** A long expression is no name for a message. */
export function spellingAt(at: Location): string {
  const text = textAt({ ...at, end: Math.min(at.end, at.start + MAX_SPELLING) }).replace(/\s+/g, " ");
  return at.end - at.start > MAX_SPELLING ? `${text}…` : text;
}

export function hidden(at: Location): Quantity {
  return variableOf({ spelling: spellingAt(at), at, definition: "hidden" });
}

export function named(spelling: string, at: Location, definition: Quantity): Quantity {
  return variableOf({ spelling, at, definition }, definition.type, definition.value);
}

/** Undefined for what is surely no number. */
export function asQuantity(value: Value | undefined, at: Location): Quantity | undefined {
  if (value?.kind === "library") return hidden(at);
  if (value?.kind !== "unknown") return value?.kind === "number" ? value : undefined;
  const definition = value.isInput ? "input" : "hidden";
  value.number ??= variableOf({ spelling: value.name ?? spellingAt(value.at), at: value.at, definition });
  return { ...value.number, at };
}

export function compound(
  form: Form & { operands: readonly Quantity[] },
  type: Quantity["type"],
  at: Location,
  value?: number,
): Quantity {
  const weight = form.operands.reduce((sum, each) => sum + each.weight, 1);
  if (value === undefined) return weight > MAX_WEIGHT ? hidden(at) : { kind: "number", type, at, form, weight };
  const constant = literal(value, at, type);
  // C++ would multiply small literals in 32 bits.
  const isFolded = weight > MAX_WEIGHT || Math.abs(value) >= INT_LIMIT || constant.value === undefined;
  return isFolded ? constant : { ...constant, form, weight };
}

function bare(quantity: Quantity): Quantity {
  return quantity.form.op === "group" ? bare(quantity.form.operands[0]!) : quantity;
}

function operandsOf(quantity: Quantity, op: "unary" | "binary", name: string): readonly Quantity[] {
  const { form } = bare(quantity);
  return form.op === op && form.name === name ? form.operands : [];
}

function isNegative(quantity: Quantity): boolean {
  return quantity.value === undefined ? operandsOf(quantity, "unary", "-").length > 0 : quantity.value < 0;
}

export function arithmetic(operator: string, left: Quantity, right: Quantity, at: Location): Quantity {
  const operation = OPERATIONS[operator];
  if (!operation) return hidden(at);
  const value = left.value === undefined || right.value === undefined ? undefined : +operation(left.value, right.value);
  const isFloat = operator === "/" || [left.type, right.type].includes("float") || !Number.isInteger(value ?? 0);
  const type = GIVES_BOOL.test(operator) ? "bool" : isFloat ? "float" : "int";
  const rounds = ["//", "%", ">>"].includes(operator);
  if (operator === "//" && !isFloat && isNegative(left) !== isNegative(right)) {
    // Python rounds down, so that `-(-a // b)` rounds up.
    const positive = (each: Quantity): Quantity => (isNegative(each) ? negated(each, each.at) : each);
    return negated(roundedUp(positive(left), positive(right), at), at);
  }
  if (operator === "**" || (rounds && (isFloat || isNegative(left) || isNegative(right))))
    return value === undefined ? hidden(at) : literal(value, at, type);
  return compound({ op: "binary", name: operator === "//" ? "/" : operator, operands: [left, right] }, type, at, value);
}

export function negated(quantity: Quantity, at: Location): Quantity {
  const [inner] = operandsOf(quantity, "unary", "-");
  if (inner) return { ...inner, at };
  const { value, type } = quantity;
  return compound(
    { op: "unary", name: "-", operands: [quantity] },
    type === "bool" ? "int" : type,
    at,
    value && -value,
  );
}

export function opposite(quantity: Quantity, at: Location): Quantity {
  const value = quantity.value === undefined ? undefined : Number(!quantity.value);
  return compound({ op: "unary", name: "!", operands: [quantity] }, "bool", at, value);
}

export function roundedUp(work: Quantity, each: Quantity, at: Location): Quantity {
  const padded = arithmetic("-", arithmetic("+", work, each, at), literal(1, at), at);
  return arithmetic("//", padded, each, at);
}

/** `ceil`, `floor` and `int`. A quotient of whole numbers stays one, which shows how it was rounded. */
export function rounded(name: "ceil" | "floor" | "trunc", quantity: Quantity, at: Location): Quantity {
  if (quantity.type !== "float") return { ...quantity, type: "int" };
  const [work, each] = operandsOf(defined(quantity), "binary", "/").map(wholeOf);
  if (work && each && !isNegative(work) && !isNegative(each))
    return name === "ceil" ? roundedUp(work, each, at) : arithmetic("//", work, each, at);
  return quantity.value === undefined ? hidden(at) : literal(Math[name](quantity.value), at, "int");
}

function defined(quantity: Quantity): Quantity {
  const { form } = bare(quantity);
  const definition = form.op === "variable" ? form.variable.definition : "hidden";
  return typeof definition === "object" ? defined(definition) : quantity;
}

/** The whole number that `float(n)` or `256.0` stands for. */
function wholeOf(quantity: Quantity): Quantity | undefined {
  if (quantity.type !== "float") return quantity;
  const [converted] = operandsOf(quantity, "unary", "(double)");
  return converted ?? (Number.isInteger(quantity.value) ? literal(quantity.value!, quantity.at) : undefined);
}

export function asFloat(quantity: Quantity, at: Location): Quantity {
  if (quantity.type === "float") return quantity;
  return compound({ op: "unary", name: "(double)", operands: [quantity] }, "float", at, quantity.value);
}

export function extreme(name: "min" | "max", quantities: readonly Quantity[], at: Location): Quantity {
  return quantities.reduce((a, b) => {
    const value = a.value === undefined || b.value === undefined ? undefined : Math[name](a.value, b.value);
    return compound({ op: "call", name, operands: [a, b] }, a.type === "float" ? a.type : b.type, at, value);
  });
}

export function productOf(factors: readonly Quantity[], at: Location): Quantity {
  return factors.length === 0 ? literal(1, at) : factors.reduce((a, b) => arithmetic("*", a, b, at));
}
