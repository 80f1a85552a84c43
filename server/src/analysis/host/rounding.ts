// Reads how a grid dimension was computed: n / 256 rounds down, (n + 255) / 256 rounds up.
import type { Span } from "../../syntax/ir";
import type { Rounding } from "../scenario";
import type { Derivation, NumberValue } from "../values/value";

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

/** In `n % 256 ? n / 256 + 1 : n / 256`, or under a cap, the side that rounds up speaks for both. */
function roundingOfEither(
  blocks: NumberValue,
  sides: readonly NumberValue[],
  evaluate: Evaluate,
  depth: number,
): RoundedDivision | undefined {
  return sides
    .map((side) => roundingOf(side, evaluate, depth + 1))
    .find((side) => side?.direction === "up" && Math.ceil(side.work / side.perBlock) === evaluate(blocks));
}

export function roundingOf(blocks: NumberValue, evaluate: Evaluate, depth = 0): RoundedDivision | undefined {
  const either = blocks.derivation?.kind === "choice" ? blocks.derivation : operationOf(blocks, "min", "max");
  if (either)
    return depth < MAX_DEPTH ? roundingOfEither(blocks, [either.left, either.right], evaluate, depth) : undefined;

  const rounded = (
    direction: Rounding["direction"],
    { span }: Operation,
    dividend: NumberValue,
    perBlock: number,
  ): RoundedDivision | undefined => {
    const work = evaluate(dividend);
    return perBlock > 1 && Number.isInteger(work) && Number.isInteger(perBlock)
      ? { direction, work, perBlock, span, dividend }
      : undefined;
  };
  const ceiling = operationOf(blocks, "ceil");
  const inner = ceiling && operationOf(ceiling.left, "/");
  if (inner && (inner.left.type.isFloat || inner.right.type.isFloat))
    return rounded("up", inner, inner.left, evaluate(inner.right));
  if (ceiling) return roundingOf(ceiling.left, evaluate);

  const division = operationOf(blocks, "/", ">>");
  if (division) {
    const perBlock = division.operator === "/" ? evaluate(division.right) : 2 ** evaluate(division.right);
    const byOne = operationOf(division.left, "/");
    const dividend = byOne?.right.scalar === 1 ? byOne.left : division.left;
    const parts = partsOfSum(dividend);
    const beforeAdding = (spare: number): NumberValue | undefined =>
      parts.find((part) => evaluate(part) === evaluate(dividend) - spare);
    const work = beforeAdding(perBlock - 1) ?? beforeAdding(perBlock);
    if (work) return rounded("up", division, work, perBlock);
    return parts.some((part) => evaluate(part) >= perBlock - 1 && evaluate(part) <= perBlock)
      ? undefined
      : rounded("down", division, dividend, perBlock);
  }

  const sum = operationOf(blocks, "+");
  const [quotient, extra] = sum && operationOf(sum.right, "/") ? [sum.right, sum.left] : [sum?.left, sum?.right];
  const floor = quotient && operationOf(quotient, "/");
  if (!floor || !extra || evaluate(extra) > 1) return undefined;
  const lessOne = operationOf(floor.left, "-");
  return rounded(
    "up",
    floor,
    lessOne && evaluate(lessOne.right) === 1 ? lessOne.left : floor.left,
    evaluate(floor.right),
  );
}
