// Moves a barrier out of a branch that only some threads take.
import type { Divergence } from "../../analysis/device/faults";
import type { ProgramFacts } from "../../analysis/facts";
import { hasJump, isPlain, namesIn } from "../../analysis/interpreter/shapes";
import type { If, Statement } from "../../syntax/ir";
import { contains } from "../../syntax/walk";
import type { Edit } from "../finding";
import {
  ancestorsOf,
  indentOf,
  insertBeside,
  lineEndOf,
  remove,
  replace,
  sourceOf,
  statementAt,
  statementsOf,
  type Edits,
} from "./editing";
import { isAssignedIn } from "./guards";
import { isReachedByAll, mentions, varyingNames } from "./threads";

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
