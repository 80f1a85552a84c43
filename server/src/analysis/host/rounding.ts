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

function operationOf({ derivation }: NumberValue, ...operators: string[]): Operation | undefined {
  return derivation?.kind === "operation" && operators.includes(derivation.operator) ? derivation : undefined;
}

/** The sum's terms and partial sums, outermost first. */
function partsOfSum(value: NumberValue, depth = 0): NumberValue[] {
  const sum = depth < 3 ? operationOf(value, "+", "-") : undefined;
  return sum ? [sum.left, sum.right].flatMap((part) => [part, ...partsOfSum(part, depth + 1)]) : [];
}

export function roundingOf(blocks: NumberValue, evaluate: Evaluate): RoundedDivision | undefined {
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
    const work = partsOfSum(division.left).find((part) => evaluate(part) === evaluate(division.left) - perBlock + 1);
    if (work) return rounded("up", division, work, perBlock);
    return partsOfSum(division.left).some((part) => evaluate(part) >= perBlock - 1 && evaluate(part) <= perBlock)
      ? undefined
      : rounded("down", division, division.left, perBlock);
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
