// Moves a barrier out of a branch that only some threads take.
import type { ProgramFacts } from "../../analysis/facts";
import { hasJump, isPlain } from "../../analysis/interpreter/shapes";
import type { If, Span, Statement } from "../../syntax/ir";
import { contains, descendants } from "../../syntax/walk";
import type { Edit } from "../finding";
import { ancestorsOf, sourceOf, statementsOf } from "../support/code";
import { indentOf, insertBeside, lineEndOf, remove, replace, statementAt, type Edits } from "./editing";
import { variablesIn } from "./expressions";
import { isAssignedIn } from "./scope";
import { isReachedByAll, mayWait, mentions } from "./threads";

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
  if (!staysInScope || isAssignedIn(branch.then, variablesIn(branch.condition))) return undefined;
  const removal = statementAt(facts, branch.span)?.isBare ? undefined : remove(facts, barrier.span);
  const location = facts.locate(branch.span);
  const newLine = lineEndOf(location) + indentOf(location);
  const text = `${newLine}}${newLine}${code}${newLine}if (${condition}) {`;
  return removal && { location: { ...removal.location, end: facts.locate(barrier.span).end }, text };
}

/** Whether a wait would stay behind in the branch. */
function hasOtherWait(facts: ProgramFacts, branch: If, moved: readonly Statement[]): boolean {
  return descendants(branch).some(
    (node) => node.kind === "call" && !moved.some(({ span }) => contains(span, node.span)) && mayWait(facts, node),
  );
}

export function hoistBarrier(facts: ProgramFacts, branch: If, barrier: Span): Edits {
  const path = ancestorsOf(facts, barrier);
  const statement = statementAt(facts, barrier)?.statement;
  const isCall = statement?.kind === "expression" && statement.expression.kind === "call";
  const code = isCall && contains(barrier, statement.expression.span) ? sourceOf(facts, statement.span) : undefined;
  if (!statement || !code || hasJump(branch) || !isReachedByAll(path, branch)) return [];
  const arms = branch.otherwise ? [branch.then, branch.otherwise] : [branch.then];
  if (branch.then === statement && arms.length === 1) return [replace(facts, branch.span, code)];
  for (const side of ["after", "before"] as const) {
    const edges = arms.flatMap((arm) => edgeOf(arm, side) ?? []);
    if (!edges.includes(statement)) continue;
    const twins = edges.filter((edge) => sourceOf(facts, edge.span) === code);
    if (hasOtherWait(facts, branch, twins)) break;
    return [
      ...twins.map((twin) => takeOut(facts, twin)),
      ...insertBeside(facts, statementAt(facts, branch.span), side, code),
    ];
  }
  const barriers = statementsOf(branch.then).filter((each) => sourceOf(facts, each.span) === code);
  if (!barriers.includes(statement) || hasOtherWait(facts, branch, barriers) || branch.otherwise) return [];
  const edgeSide = (each: Statement): "before" | "after" | undefined =>
    (["before", "after"] as const).find((side) => edgeOf(branch.then, side) === each);
  return barriers.flatMap((each) => {
    const side = edgeSide(each);
    if (!side) return splitBranch(facts, branch, each, code);
    return [takeOut(facts, each), ...insertBeside(facts, statementAt(facts, branch.span), side, code)];
  });
}
