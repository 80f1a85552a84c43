// Replaces a `return` before a barrier with guards on the accesses after it.
import type { ProgramFacts, Trial } from "../../analysis/facts";
import { isPlain, namesIn } from "../../analysis/interpreter/shapes";
import { OPPOSITES } from "../../analysis/values/arithmetic";
import type { Expression, Span } from "../../syntax/ir";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import { operandText, remove, statementsOf, type Edits } from "./editing";
import { guardAccesses, isAssignedIn } from "./guards";
import { derivedFrom, mentions, varyingNames } from "./threads";

function alternatives(condition: Expression): Expression[] {
  return condition.kind === "binary" && condition.operator === "||"
    ? [condition.left, condition.right].flatMap(alternatives)
    : [condition];
}

function oppositeOf(facts: ProgramFacts, condition: Expression): string | undefined {
  if (condition.kind === "unary" && condition.operator === "!") return operandText(facts, condition.operand);
  const opposite = condition.kind === "binary" && OPPOSITES[condition.operator];
  const parts = opposite ? [condition.left, condition.right].map((side) => operandText(facts, side)) : [];
  if (parts[0] && parts[1]) return `${parts[0]} ${opposite} ${parts[1]}`;
  return operandText(facts, condition)?.replace(/^/, "!");
}

/**
 * Drops an early `return`, and guards each later access to global memory by the parts of its condition that bear on
 * that access: a thread outside the result's columns must still load its element of the row.
 */
export function guardInsteadOfReturn(facts: ProgramFacts, { kernel, run }: Trial, exit: Span): Edits {
  const branch = kernel.body!.statements.find(({ span }) => contains(span, exit));
  if (branch?.kind !== "if" || branch.otherwise || branch.init || !isPlain(branch.condition)) return [];
  const later = kernel.body!.statements.filter(({ span }) => span.first > branch.span.last);
  const isChanged = later.some((statement) => isAssignedIn(statement, namesIn(branch.condition)));
  if (statementsOf(branch.then)[0]?.kind !== "return" || isChanged) return [];

  const varying = varyingNames(kernel);
  const terms = alternatives(branch.condition).map((term) => ({
    text: oppositeOf(facts, term),
    affected: derivedFrom(
      kernel,
      [...namesIn(term)].filter((name) => varying.has(name)),
    ),
  }));
  if (terms.some(({ text, affected }) => !text || affected.size === 0)) return [];
  const conditionFor = (node: IrNode): string =>
    terms
      .flatMap(({ text, affected }) => (addressesIn(node).some((part) => mentions(part, affected)) ? text! : []))
      .join(" && ");
  const sites = run.costs
    .map(({ site }) => site)
    .filter(({ space, span, calls }) => space === "global" && (calls[0] ?? span).first > branch.span.last);
  return [remove(facts, branch.span), ...guardAccesses(facts, sites, conditionFor)];
}

/** The parts of the code that may choose an address. A value that is only stored needs no guard. */
function addressesIn(node: IrNode): IrNode[] {
  return descendants(node).filter(
    (each) =>
      each.kind === "index" ||
      (each.kind === "call" && !/^atomic/.test([...namesIn(each.callee)].join())) ||
      (each.kind === "binary" && node.kind === "expression" && node.expression.kind === "call") ||
      (each.kind === "member" && each.isArrow) ||
      (each.kind === "unary" && each.operator === "*"),
  );
}
