// Reads how a grid dimension was computed: n / 256 rounds down, (n + 255) / 256 rounds up.
import type { Span } from "../../../syntax/ir";
import type { Rounding } from "../../scenario";
import type { Derivation, NumberValue } from "../../values/value";

type Operation = Extract<Derivation, { kind: "operation" }>;
type Evaluate = (value: NumberValue) => number;

export interface RoundedDivision extends Rounding {
  readonly span: Span;
  readonly dividend: NumberValue;
}

const MAX_DEPTH = 3;

function operationOf({ derivation }: NumberValue, ...operators: string[]): Operation | undefined {
  return derivation?.kind === "operation" && operators.includes(derivation.operator) ? derivation : undefined;
}

/** The sum's terms and partial sums, outermost first. */
function partsOfSum(value: NumberValue, depth = 0): NumberValue[] {
  const sum = depth < MAX_DEPTH ? operationOf(value, "+", "-") : undefined;
  return sum ? [sum.left, sum.right].flatMap((part) => [part, ...partsOfSum(part, depth + 1)]) : [];
}

/** What was divided by on the way to this number. */
export function divisorsIn({ derivation }: NumberValue, depth = 0): NumberValue[] {
  if (!derivation || !("left" in derivation) || depth > MAX_DEPTH) return [];
  const inner = [derivation.left, derivation.right].flatMap((part) => divisorsIn(part, depth + 1));
  return derivation.kind === "operation" && derivation.operator === "/" ? [derivation.right, ...inner] : inner;
}

function rounded(
  direction: Rounding["direction"],
  { span }: Operation,
  dividend: NumberValue,
  perBlock: number,
  evaluate: Evaluate,
): RoundedDivision | undefined {
  const work = evaluate(dividend);
  const isWhole = Number.isInteger(work) && Number.isInteger(perBlock);
  return perBlock > 1 && isWhole ? { direction, work, perBlock, span, dividend } : undefined;
}

function withSpare(rounding: RoundedDivision | undefined): RoundedDivision | undefined {
  return rounding && { ...rounding, hasSpare: true };
}

/** `(n + 255) / 256`, `(n + 256) / 256` and `n / 256`. */
function roundingOfQuotient(division: Operation, evaluate: Evaluate): RoundedDivision | undefined {
  const perBlock = division.operator === "/" ? evaluate(division.right) : 2 ** evaluate(division.right);
  const byOne = operationOf(division.left, "/");
  const dividend = byOne?.right.scalar === 1 ? byOne.left : division.left;
  const parts = partsOfSum(dividend);
  const upBy = (added: number): RoundedDivision | undefined => {
    const work = parts.find((part) => evaluate(part) === evaluate(dividend) - added);
    return work && rounded("up", division, work, perBlock, evaluate);
  };
  // `(n + 253) / 256` rounds up some other amount, which the sum no longer shows.
  const isFolded = parts.some((part) => evaluate(part) >= perBlock / 2 && evaluate(part) <= perBlock);
  return (
    upBy(perBlock - 1) ??
    withSpare(upBy(perBlock)) ??
    (isFolded ? undefined : rounded("down", division, dividend, perBlock, evaluate))
  );
}

/** `(n - 1) / 256 + 1`, `n / 256 + (n % 256 != 0)` and `n / 256 + 1`. */
function roundingOfSum(sum: Operation, evaluate: Evaluate): RoundedDivision | undefined {
  const [quotient, extra] = operationOf(sum.right, "/") ? [sum.right, sum.left] : [sum.left, sum.right];
  const floor = operationOf(quotient, "/");
  if (!floor || evaluate(extra) > 1) return undefined;
  const lessOne = operationOf(floor.left, "-");
  if (lessOne && evaluate(lessOne.right) === 1)
    return rounded("up", floor, lessOne.left, evaluate(floor.right), evaluate);
  const rounding = rounded("up", floor, floor.left, evaluate(floor.right), evaluate);
  return extra.scalar === 1 ? withSpare(rounding) : rounding;
}

/** In `n % 256 ? n / 256 + 1 : n / 256`, or under a cap, a side that rounds up speaks for both. */
function roundingOfEither(
  blocks: number,
  sides: readonly (RoundedDivision | undefined)[],
): RoundedDivision | undefined {
  const up = sides.find((side) => side?.direction === "up");
  if (up)
    return Math.ceil(up.work / up.perBlock) === blocks
      ? { ...up, hasSpare: up.hasSpare && !sides.every(Boolean) }
      : undefined;
  return sides.find((side) => side && Math.floor(side.work / side.perBlock) === blocks);
}

export function roundingOf(blocks: NumberValue, evaluate: Evaluate, depth = 0): RoundedDivision | undefined {
  const either = blocks.derivation?.kind === "choice" ? blocks.derivation : operationOf(blocks, "min", "max");
  if (either) {
    const sides = depth < MAX_DEPTH ? [either.left, either.right] : [];
    return roundingOfEither(
      evaluate(blocks),
      sides.map((side) => roundingOf(side, evaluate, depth + 1)),
    );
  }
  const ceiling = operationOf(blocks, "ceil");
  const inner = ceiling && operationOf(ceiling.left, "/");
  if (inner && (inner.left.type.isFloat || inner.right.type.isFloat))
    return rounded("up", inner, inner.left, evaluate(inner.right), evaluate);
  if (ceiling) return roundingOf(ceiling.left, evaluate, depth);

  const division = operationOf(blocks, "/", ">>");
  const sum = operationOf(blocks, "+");
  return division ? roundingOfQuotient(division, evaluate) : sum && roundingOfSum(sum, evaluate);
}
