// Puts a barrier between two accesses that race.
import type { Race } from "../../analysis/device/faults";
import type { ProgramFacts } from "../../analysis/facts";
import { contains, descendants } from "../../syntax/walk";
import { ancestorsOf, insertBeside, statementAt, statementsOf, type Edits } from "./editing";
import { isReachedByAll } from "./threads";

const BARRIER = "__syncthreads();";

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
