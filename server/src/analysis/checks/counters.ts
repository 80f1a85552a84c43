// A loop that may end early, as one that checks results does, is run with a counter that stands for all its later rounds.
import type { Occasion } from "../host/effects";
import type { Round } from "../interpreter/machine";
import { hasJump } from "../interpreter/shapes";
import { conditionsOf } from "../interpreter/state";
import { apply, type Scalar } from "../values/scalar";
import { Term, Variable, variablesOf, type Operand } from "../values/term";

const MAX_DEPTH = 8;

function conjunctsOf(condition: Scalar): Term[] {
  if (!(condition instanceof Term)) return [];
  return condition.operator === "&&" ? condition.operands.flatMap(conjunctsOf) : [condition];
}

function substituted(operand: Operand, values: ReadonlyMap<Operand, Scalar>): Scalar {
  if (typeof operand === "number" || !operand.isOpaque) return operand;
  const { operator, type, operands } = operand;
  if (operator !== "+" && operator !== "-" && operator !== "*" && operator !== "wrap")
    return values.get(operand) ?? NaN;
  return apply(operator, type, substituted(operands[0]!, values), substituted(operands[1]!, values));
}

/** Each loop counts by one, and leaves only as its last step. One that leaves sooner stops at a mark in the data. */
function goesThroughAll(round: Round | undefined): boolean {
  if (!round) return true;
  const { loop, outer } = round;
  const earlier = loop.body.kind === "block" ? loop.body.statements.slice(0, -1) : [];
  return (
    loop.kind === "loop" &&
    loop.step?.kind === "update" &&
    !earlier.some((each) => hasJump(each)) &&
    goesThroughAll(outer)
  );
}

/** The offset in the first of those rounds and in the last, if the path says no more of its counters than their bounds. */
export function extremesOf(offset: Scalar, { path, round }: Occasion): Scalar[] {
  const counters = variablesOf(offset as Operand).filter(({ isOpaque }) => isOpaque);
  if (counters.length === 0 || (offset as Term).depth > MAX_DEPTH || !goesThroughAll(round)) return [offset];
  const [least, most] = [new Map<Operand, Scalar>(), new Map<Operand, Scalar>()];
  for (const test of conditionsOf(path).flatMap(conjunctsOf)) {
    if (!variablesOf(test).some((each) => counters.includes(each))) continue;
    const [counter, bound] = test.operands;
    const bounds = test.operator === ">=" ? least : test.operator === "<" ? most : undefined;
    if (!(counter instanceof Variable) || !bounds || bounds.has(counter)) return [offset];
    bounds.set(counter, bounds === most ? apply("-", counter.type, bound!, 1) : bound!);
  }
  return least.size > 0 && most.size > 0
    ? [least, most].map((values) => substituted(offset as Term, values))
    : [offset];
}
