// Brings every thread of a block to a barrier that a guard kept some of them from.
import * as l10n from "@vscode/l10n";
import type { Divergence } from "../../analysis/device/faults";
import type { ProgramFacts } from "../../analysis/facts";
import { isPlain } from "../../analysis/interpreter/shapes";
import { OPPOSITES } from "../../analysis/values/arithmetic";
import type { Expression, FunctionDeclaration, If, Span } from "../../syntax/ir";
import { contains, descendants } from "../../syntax/walk";
import type { Fix } from "../finding";
import { ancestorsOf, sourceOf, statementsOf } from "../support/code";
import type { Found } from "../support/rule";
import { fixOf, operandText, remove, statementAt, unwrap, type Edits } from "./editing";
import { operandsOf, rootOf, variablesIn } from "./expressions";
import { hoistBarrier } from "./hoisting";
import { foldOf } from "./identity";
import { Reach, type Bound } from "./reach";
import { isAssignedIn, variablesOf } from "./scope";
import { escortSurplus } from "./surplus";
import { blockNames, isReachedByAll, mentions, varyingNames } from "./threads";

function sideText(facts: ProgramFacts, side: Expression): string | undefined {
  const isArithmetic = side.kind === "binary" && /^[-+*/%]$/.test(side.operator);
  return isArithmetic ? sourceOf(facts, side.span) : operandText(facts, side);
}

function oppositeOf(facts: ProgramFacts, condition: Expression): string | undefined {
  if (condition.kind === "unary" && condition.operator === "!") return operandText(facts, condition.operand);
  const opposite = condition.kind === "binary" && OPPOSITES[condition.operator];
  const parts = opposite ? [condition.left, condition.right].map((side) => sideText(facts, side)) : [];
  if (parts[0] && parts[1]) return `${parts[0]} ${opposite} ${parts[1]}`;
  return operandText(facts, condition)?.replace(/^/, "!");
}

/** Each part of the condition guards what bears on it: a thread outside the result's columns must still load its row. */
function boundsIn(
  kernel: FunctionDeclaration,
  parts: readonly Expression[],
  textOf: (part: Expression) => string | undefined,
): Bound[] | undefined {
  const bounds = parts.map((part) => ({
    text: textOf(part) ?? "",
    names: [...variablesIn(part)].filter((name) => varyingNames(kernel).has(name)),
  }));
  const isFixed = !isAssignedIn(kernel, new Set(parts.flatMap((part) => [...variablesIn(part)])));
  return isFixed && parts.every(isPlain) && bounds.every(({ text, names }) => text && names[0]) ? bounds : undefined;
}

/** Whether the branch tests where the data ends. */
function endsWithData(kernel: FunctionDeclaration, { condition }: If): boolean {
  return (
    mentions(condition, blockNames(kernel)) || kernel.parameters.some(({ name }) => variablesIn(condition).has(name))
  );
}

function guardInsteadOfReturn(facts: ProgramFacts, kernel: FunctionDeclaration, exit: Span): Edits {
  const branch = kernel.body!.statements.find(({ span }) => contains(span, exit));
  if (branch?.kind !== "if" || branch.otherwise || branch.init) return [];
  const bounds = boundsIn(kernel, operandsOf(branch.condition, "||"), (part) => oppositeOf(facts, part));
  if (statementsOf(branch.then)[0]?.kind !== "return" || !bounds) return [];
  // Threads that leave because of their role, and not for want of data, have no part in what follows.
  if (!endsWithData(kernel, branch)) return [];
  const skipped = { ...kernel.body!.span, first: branch.span.last + 1 };
  return [remove(facts, branch.span), ...escortSurplus(facts, { kernel, bounds, skipped })];
}

function guardInsteadOfBranch(facts: ProgramFacts, kernel: FunctionDeclaration, branch: If): Edits {
  const { then, condition, span } = branch;
  if (branch.otherwise || branch.init || then.kind !== "block" || statementAt(facts, span)?.isBare) return [];
  const bounds = boundsIn(kernel, operandsOf(condition, "&&"), (part) =>
    part.kind === "binary" && part.operator === "||" ? operandText(facts, part) : sourceOf(facts, part.span),
  );
  // Its variables join the scope round it.
  const declared = new Set(variablesOf(then).map(({ name }) => name));
  const clashes = descendants(kernel).some(
    (node) =>
      !contains(span, node.span) &&
      (node.kind === "variable" ? declared.has(node.name) : node.kind === "name" && mentions(node, declared)),
  );
  if (!bounds || clashes || !isReachedByAll(ancestorsOf(facts, span), branch)) return [];
  return [...unwrap(facts, span, then), ...escortSurplus(facts, { kernel, bounds, skipped: then.span })];
}

/** Whether the threads outside the branch would leave elements of a shared array unwritten that others then use. */
function leavesHoles(facts: ProgramFacts, kernel: FunctionDeclaration, branch: If): boolean {
  const reach = new Reach(facts, kernel, []);
  const fills = descendants(kernel)
    .filter((node) => node.kind === "assign")
    .filter(({ operator, target, value }) => !operator && reach.isShared(target) && !reach.isPooled(value));
  return fills.some(({ span, target }) => {
    const name = rootOf(target)!;
    const isFilledElsewhere = fills.some(
      (other) =>
        rootOf(other.target) === name && !contains(branch.then.span, other.span) && other.span.first < branch.span.last,
    );
    if (!contains(branch.then.span, span) || isFilledElsewhere || target.kind !== "index") return false;
    return endsWithData(kernel, branch) || !["none", undefined].includes(foldOf(facts, kernel, name, span));
  });
}

/** The outermost branch round the barrier that threads take differently. */
function dividingBranch(facts: ProgramFacts, { condition }: Divergence, barrier: Span): If | undefined {
  const path = ancestorsOf(facts, barrier);
  const divides = ({ condition: test }: If): boolean =>
    (condition !== undefined && contains(test.span, condition)) || mentions(test, varyingNames(path[0]!));
  return path.filter((node) => node.kind === "if").find(divides);
}

function branchInKernel({ fault }: Found<Divergence>, facts: ProgramFacts): If | undefined {
  return dividingBranch(facts, fault, fault.calls[0] ?? fault.barrier);
}

/** Then moving the barrier is no cure: the result would still be wrong, and nothing would say so. */
export function guardsFilling(divergence: Found<Divergence>, facts: ProgramFacts): boolean {
  const branch = branchInKernel(divergence, facts);
  return branch !== undefined && leavesHoles(facts, divergence.trial.kernel, branch);
}

export function uniteAtBarrier(divergence: Found<Divergence>, facts: ProgramFacts): Fix | undefined {
  const { fault, trial } = divergence;
  if (fault.exit) {
    const edits = guardInsteadOfReturn(facts, trial.kernel, fault.exit);
    return fixOf(l10n.t("Guard the accesses instead of returning"), false, ...edits);
  }
  const fills = guardsFilling(divergence, facts);
  const inner = fills ? undefined : dividingBranch(facts, fault, fault.barrier);
  const hoisted = fixOf(
    l10n.t("Move the barrier out of the branch"),
    false,
    ...(inner ? hoistBarrier(facts, inner, fault.barrier) : []),
  );
  const branch = branchInKernel(divergence, facts);
  if (hoisted || !branch || !(fills || mentions(branch.condition, blockNames(trial.kernel)))) return hoisted;
  const edits = guardInsteadOfBranch(facts, trial.kernel, branch);
  return fixOf(l10n.t("Guard the accesses instead of the barrier"), false, ...edits);
}
