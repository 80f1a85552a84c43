// Edits that make every thread of a block reach a barrier, or put one where it is missing.
import type { Divergence, Race } from "../../analysis/device/faults";
import type { ProgramFacts, Trial } from "../../analysis/facts";
import { hasJump, isPlain, namesIn } from "../../analysis/interpreter/shapes";
import type { Expression, If, Span, Statement } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import type { Edit } from "../finding";
import { ancestorsOf, contains, indentOf, insertBeside, lineEndOf, operandText } from "./editing";
import { remove, replace, sourceOf, statementAt } from "./editing";
import { guardAccesses, isAssignedIn } from "./guards";
import { derivedFrom, isReachedByAll, mentions, varyingNames } from "./threads";

type Edits = (Edit | undefined)[];

const BARRIER = "__syncthreads();";
const OPPOSITES: Partial<Record<string, string>> = {
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
  "==": "!=",
  "!=": "==",
};

function statementsOf(body: Statement): readonly Statement[] {
  return body.kind === "block" ? body.statements : [body];
}

/** The statement that an arm ends with or starts with, looking into nested branches. */
function edgeOf(arm: Statement, side: "before" | "after"): Statement | undefined {
  const edge = statementsOf(arm).at(side === "after" ? -1 : 0);
  if (edge?.kind === "if" && !edge.otherwise) return edgeOf(edge.then, side);
  return edge?.kind === "block" ? edgeOf(edge, side) : edge;
}

function takeOut(facts: ProgramFacts, { span }: Statement): Edit | undefined {
  return statementAt(facts, span)?.isBare ? replace(facts, span, "{}") : remove(facts, span);
}

/** `if (c) { a; barrier; b; }` becomes `if (c) { a; } barrier; if (c) { b; }`. */
function splitBranch(facts: ProgramFacts, branch: If, barrier: Statement, code: string): Edit | undefined {
  const statements = statementsOf(branch.then);
  const position = statements.indexOf(barrier);
  const condition = sourceOf(facts, branch.condition.span);
  if (position < 1 || !condition || branch.otherwise || branch.init || !isPlain(branch.condition)) return undefined;
  const declared = statements
    .slice(0, position)
    .flatMap((each) => (each.kind === "declare" ? each.declarations.map(({ name }) => name) : []));
  const staysInScope = !statements.slice(position).some((each) => mentions(each, new Set(declared)));
  if (!staysInScope || isAssignedIn(branch.then, namesIn(branch.condition))) return undefined;
  const removal = statementAt(facts, branch.span)?.isBare ? undefined : remove(facts, barrier.span);
  const location = facts.locate(branch.span);
  const newLine = lineEndOf(location) + indentOf(location);
  const text = `${newLine}}${newLine}${code}${newLine}if (${condition}) {`;
  return removal && { location: { ...removal.location, end: facts.locate(barrier.span).end }, text };
}

export function hoistBarrier(facts: ProgramFacts, { barrier, condition }: Divergence): Edits {
  const path = ancestorsOf(facts, barrier);
  const divides = ({ condition: test }: If): boolean =>
    (condition !== undefined && contains(test.span, condition)) || mentions(test, varyingNames(path[0]!));
  const branch = path.filter((node) => node.kind === "if").find(divides);
  const statement = statementAt(facts, barrier)?.statement;
  const isCall = statement?.kind === "expression" && statement.expression.kind === "call";
  const code = isCall && contains(barrier, statement.expression.span) ? sourceOf(facts, statement.span) : undefined;
  if (!branch || !statement || !code || hasJump(branch) || !isReachedByAll(path, branch)) return [];
  const arms = branch.otherwise ? [branch.then, branch.otherwise] : [branch.then];
  if (branch.then === statement && arms.length === 1) return [replace(facts, branch.span, code)];
  for (const side of ["after", "before"] as const) {
    const edges = arms.flatMap((arm) => edgeOf(arm, side) ?? []);
    if (!edges.includes(statement)) continue;
    const twins = edges.filter((edge) => sourceOf(facts, edge.span) === code);
    return [
      ...twins.map((twin) => takeOut(facts, twin)),
      ...insertBeside(facts, statementAt(facts, branch.span), side, code),
    ];
  }
  return [splitBranch(facts, branch, statement, code)];
}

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

/** A barrier in the innermost block that holds both accesses, or at the end of the loop whose rounds they are in. */
export function barrierBetween(facts: ProgramFacts, { first, second, acrossRoundsOf, isGuarded }: Race): Edits {
  const depth = first.calls.findIndex((call, i) => call !== second.calls[i]);
  const [a, b] = [first, second].map(({ span, calls }) => calls[depth < 0 ? first.calls.length : depth] ?? span);
  const path = ancestorsOf(facts, acrossRoundsOf ?? b!);
  // A helper's callers are not examined, so there the evaluation must have seen all threads come.
  if (isGuarded && !(path[0]?.kind === "function" && path[0].space === "global")) return [];
  if (acrossRoundsOf) {
    const loop = path.at(-1);
    const last = loop?.kind === "loop" ? statementsOf(loop.body).at(-1) : undefined;
    const skipsEnd = loop && descendants(loop).some(({ kind }) => kind === "continue");
    return last && !skipsEnd && isReachedByAll(path, last)
      ? insertBeside(facts, statementAt(facts, last.span), "after", BARRIER)
      : [];
  }
  const block = path.findLast((node) => node.kind === "block" && contains(node.span, a!));
  const to = block?.kind === "block" ? block.statements.find(({ span }) => contains(span, b!)) : undefined;
  return to && !contains(to.span, a!) && isReachedByAll(path, to)
    ? insertBeside(facts, { statement: to, isBare: false }, "before", BARRIER)
    : [];
}
