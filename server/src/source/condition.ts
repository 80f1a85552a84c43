// Evaluates the condition of an `#if` whose macros have been expanded.
import { LIMITS, LimitError } from "./limits";
import { readCharacter, readNumber } from "./literal";
import { LIMIT_VALUES } from "./system-headers";
import { closingParenthesis, type Token } from "./token";

type Operation = (left: bigint, right: bigint) => bigint | boolean;

/** From the loosest binding to the tightest. */
const LEVELS: readonly Readonly<Record<string, Operation>>[] = [
  { "||": (a, b) => a !== 0n || b !== 0n, or: (a, b) => a !== 0n || b !== 0n },
  { "&&": (a, b) => a !== 0n && b !== 0n, and: (a, b) => a !== 0n && b !== 0n },
  { "|": (a, b) => a | b },
  { "^": (a, b) => a ^ b },
  { "&": (a, b) => a & b },
  { "==": (a, b) => a === b, "!=": (a, b) => a !== b },
  { "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b },
  { "<<": (a, b) => a << (b & 63n), ">>": (a, b) => a >> (b & 63n) },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => (b === 0n ? 0n : a / b), "%": (a, b) => (b === 0n ? 0n : a % b) },
];

const OPERATORS = new Map(
  LEVELS.flatMap((operations, level) => Object.entries(operations).map(([text, apply]) => [text, { level, apply }])),
);

export const CONDITION_KEYWORDS: ReadonlySet<string> = new Set(["and", "or", "not", "true", "false"]);

/** An unknown name counts as 0, also with arguments, and so does a missing operand. */
export function evaluateCondition(tokens: readonly Token[]): boolean {
  let at = 0;

  function accept(text: string): boolean {
    if (tokens[at]?.text !== text) return false;
    at++;
    return true;
  }

  function conditional(depth: number): bigint {
    const condition = binary(0, depth);
    if (!accept("?")) return condition;
    const then = conditional(depth + 1);
    accept(":");
    const otherwise = conditional(depth + 1);
    return condition === 0n ? otherwise : then;
  }

  function binary(loosest: number, depth: number): bigint {
    let left = operand(depth);
    for (;;) {
      const operator = OPERATORS.get(tokens[at]?.text ?? "");
      if (!operator || operator.level < loosest) return left;
      at++;
      left = BigInt.asIntN(65, BigInt(operator.apply(left, binary(operator.level + 1, depth))));
    }
  }

  function operand(depth: number): bigint {
    if (depth > LIMITS.nesting) throw new LimitError("nesting");
    if (accept("!") || accept("not")) return BigInt(operand(depth + 1) === 0n);
    if (accept("-")) return -operand(depth + 1);
    if (accept("+")) return operand(depth + 1);
    if (accept("~")) return ~operand(depth + 1);
    if (accept("(")) {
      const value = conditional(depth + 1);
      accept(")");
      return value;
    }
    const token = tokens[at++];
    if (token?.kind === "name") {
      if (tokens[at]?.text === "(") at = closingParenthesis(tokens, at) + 1 || tokens.length;
      return LIMIT_VALUES.get(token.text) ?? BigInt(token.text === "true");
    }
    const value = token && (readNumber(token.text) ?? readCharacter(token.text))?.value;
    return typeof value === "bigint" ? value : 0n;
  }

  return conditional(0) !== 0n;
}
