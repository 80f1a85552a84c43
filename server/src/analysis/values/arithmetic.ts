// C++ arithmetic on one known number. NaN stands for a value that is not known.
import type { ArithmeticOperator, ComparisonOperator } from "../../syntax/ir";
import type { NumberType } from "./types";

/** The unary ones ignore their right operand. */
export type Operator =
  | ArithmeticOperator
  | ComparisonOperator
  | "&&"
  | "||"
  | "min"
  | "max"
  | "pow"
  | "wrap"
  | "trunc"
  | "ceil"
  | "floor"
  | "round"
  | "abs"
  | "sqrt"
  | "log2";

const BOOLEAN_OPERATORS: ReadonlySet<string> = new Set(["<", "<=", ">", ">=", "==", "!=", "&&", "||"]);

export const OPPOSITES: Partial<Record<string, Operator>> = {
  "<": ">=",
  ">=": "<",
  ">": "<=",
  "<=": ">",
  "==": "!=",
  "!=": "==",
};

export function yieldsBoolean(operator: string): boolean {
  return BOOLEAN_OPERATORS.has(operator);
}

/**
 * Brings a value into its type's range. Sums and products are left unwrapped until something reads their bits, which
 * gives the same results and lets an index show that it overflowed.
 */
export function wrap(value: number, type: NumberType): number {
  if (type.isFloat || value !== value) return value;
  if (type.size === 8) return value < 0 && !type.isSigned ? value + 2 ** 64 : value;
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return NaN;
  const spare = 32 - 8 * type.size;
  return type.isSigned ? (value << spare) >> spare : (value << spare) >>> spare;
}

export function overflows(value: number, type: NumberType): boolean {
  return !type.isFloat && type.size === 4 && value >= (type.isSigned ? 2 ** 31 : 2 ** 32);
}

function bitwise(operator: "&" | "|" | "^", a: number, b: number): number {
  if ((a | 0) === a && (b | 0) === b) return operator === "&" ? a & b : operator === "|" ? a | b : a ^ b;
  if (!Number.isSafeInteger(a) || !Number.isSafeInteger(b)) return NaN;
  const [x, y] = [BigInt(a), BigInt(b)];
  return Number(operator === "&" ? x & y : operator === "|" ? x | y : x ^ y);
}

export function compute(operator: Operator, type: NumberType, left: number, right: number): number {
  if (operator === "&&" && (left === 0 || right === 0)) return 0;
  if (operator === "||" && (left > 0 || right > 0)) return 1;
  if (left !== left || right !== right) return NaN;
  switch (operator) {
    case "+":
      return left + right;
    case "-":
      return left - right;
    case "*":
      return left * right;
    case "<<":
      return right < 0 || right > 63 ? NaN : left * 2 ** right;
    case "&":
    case "|":
    case "^":
      return bitwise(operator, left, right);
    case "&&":
      return 1;
    case "||":
      return 0;
    default:
      return computeInRange(operator, type, wrap(left, type), wrap(right, type));
  }
}

function computeInRange(operator: Operator, type: NumberType, a: number, b: number): number {
  if (a !== a || b !== b) return NaN;
  switch (operator) {
    case "/":
      return b === 0 ? NaN : type.isFloat ? a / b : Math.trunc(a / b);
    case "%":
      return a % b;
    case ">>":
      return Math.floor(a / 2 ** b);
    case "<":
      return +(a < b);
    case "<=":
      return +(a <= b);
    case ">":
      return +(a > b);
    case ">=":
      return +(a >= b);
    case "==":
      return +(a === b);
    case "!=":
      return +(a !== b);
    case "min":
    case "max":
    case "pow":
      return Math[operator](a, b);
    case "trunc":
    case "ceil":
    case "floor":
    case "round":
    case "abs":
    case "sqrt":
    case "log2":
      return Math[operator](a);
    default:
      return a;
  }
}
