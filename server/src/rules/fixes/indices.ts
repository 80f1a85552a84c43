// Finds a thread's position in the grid, as the kernel names it.
import type { ProgramFacts, Trial } from "../../analysis/facts";
import { onceEach } from "../../source/remembering";
import { simpleName } from "../../analysis/interpreter/shapes";
import { AXES, AXIS_NAMES, type Axis } from "../../analysis/values/basis";
import type { Expression, FunctionDeclaration, Statement } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import { sourceOf } from "../support/code";
import { withoutCasts, variablesIn } from "./expressions";

export interface Position {
  readonly index: string;
  /** The grid's axis. In a transpose, the thread's may be another. */
  readonly axis: Axis;
  /** Absent where the kernel has no variable for it. */
  readonly declaration?: Statement;
}

type Known = ReadonlyMap<string, Expression>;

function valueOf(expression: Expression, known: Known): Expression {
  const bare = withoutCasts(expression);
  return withoutCasts(known.get(simpleName(bare) ?? "") ?? bare);
}

function axisOf(expression: Expression, builtIn: string, known: Known): Axis | undefined {
  const node = valueOf(expression, known);
  const isBuiltIn = node.kind === "member" && simpleName(node.base) === builtIn;
  return isBuiltIn ? AXES.find((axis) => AXIS_NAMES[axis] === node.member.text) : undefined;
}

/** `blockIdx.x * size + threadIdx.x` in any order, perhaps through variables such as `tx`. */
function gridAxisOf(expression: Expression, known: Known): Axis | undefined {
  const operands = (node: Expression, operator: string): Expression[] => {
    const value = valueOf(node, known);
    return value.kind === "binary" && value.operator === operator ? [value.left, value.right] : [];
  };
  const terms = operands(expression, "+");
  const axes = terms.flatMap((term) => operands(term, "*")).map((factor) => axisOf(factor, "blockIdx", known));
  const hasThread = terms.some((term) => axisOf(term, "threadIdx", known) !== undefined);
  return hasThread ? axes.find((axis) => axis !== undefined) : undefined;
}

const variablesOf = onceEach((kernel: FunctionDeclaration) =>
  kernel.body!.statements.flatMap((declaration) =>
    (declaration.kind === "declare" ? declaration.declarations : []).flatMap((each) =>
      each.kind === "variable" && each.initialiser ? { index: each.name, value: each.initialiser, declaration } : [],
    ),
  ),
);

/** In the order of their declarations. */
export function positionsAlong(facts: ProgramFacts, { kernel, run }: Trial, axis: Axis): Position[] {
  const variables = variablesOf(kernel);
  const known = new Map(variables.map(({ index, value }) => [index, value]));
  // With one block, and a kernel that expects no other, the thread's index is its position.
  const isAlone = run.shape.grid[axis] === 1 && !variablesIn(kernel).has("blockIdx");
  const isPosition = (value: Expression): boolean =>
    (isAlone ? axisOf(value, "threadIdx", known) : gridAxisOf(value, known)) === axis;
  const named = variables.filter(({ value }) => isPosition(value));
  if (named.length > 0) return named.map(({ index, declaration }) => ({ index, axis, declaration }));
  const written = descendants(kernel).find(
    (node) => (node.kind === "binary" || node.kind === "member") && isPosition(node),
  );
  // It is tested at the top of the kernel, where no variable has been declared.
  const isSpeltOut = written && !variables.some(({ index }) => variablesIn(written).has(index));
  const index = isSpeltOut ? sourceOf(facts, written.span) : undefined;
  return index ? [{ index, axis }] : [];
}
