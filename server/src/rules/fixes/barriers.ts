// Puts a barrier between two accesses that race.
import * as l10n from "@vscode/l10n";
import type { Race } from "../../analysis/device/faults";
import type { ProgramFacts } from "../../analysis/facts";
import { contains, descendants, type IrNode } from "../../syntax/walk";
import type { Fix } from "../finding";
import { ancestorsOf, statementsOf } from "../support/code";
import type { Found } from "../support/rule";
import { useAtomic } from "./atomics";
import { fixOf, insertBeside, statementAt, type Edits } from "./editing";
import { rootOf } from "./expressions";
import { isReachedByAll, mayWait } from "./threads";

const BARRIER = "__syncthreads();";

function afterEachRound(facts: ProgramFacts, path: readonly IrNode[], loop: IrNode | undefined): Edits {
  const last = loop?.kind === "loop" ? statementsOf(loop.body).at(-1) : undefined;
  const skipsEnd = loop && descendants(loop).some(({ kind }) => kind === "continue");
  return last && !skipsEnd && isReachedByAll(path, last)
    ? insertBeside(facts, statementAt(facts, last.span), "after", BARRIER)
    : [];
}

/** A barrier in the innermost block that holds both accesses, or at the end of the loop whose rounds they are in. */
function barrierBetween(facts: ProgramFacts, { first, second, acrossRoundsOf, isGuarded }: Race): Edits {
  const depth = first.calls.findIndex((call, i) => call !== second.calls[i]);
  const [a, b] = [first, second].map(({ span, calls }) => calls[depth < 0 ? first.calls.length : depth] ?? span);
  const path = ancestorsOf(facts, acrossRoundsOf ?? b!);
  // A helper's callers are not examined, so there the evaluation must have seen all threads come.
  if (isGuarded && !(path[0]?.kind === "function" && path[0].space === "global")) return [];
  if (acrossRoundsOf) return afterEachRound(facts, path, path.at(-1));
  const block = path.findLast((node) => node.kind === "block" && contains(node.span, a!));
  const to = block?.kind === "block" ? block.statements.find(({ span }) => contains(span, b!)) : undefined;
  if (!to || contains(to.span, a!) || !isReachedByAll(path, to)) return [];
  const before = insertBeside(facts, { statement: to, isBare: false }, "before", BARRIER);
  // A loop that rewrites what it reads has the same race from round to round.
  const rewrites = (node: IrNode): boolean => node.kind === "assign" && rootOf(node.target) === second.array;
  const needsBoth = to.kind === "loop" && descendants(to).some(rewrites) && !mayWait(facts, to);
  return needsBoth ? [...before, ...afterEachRound(facts, path, to)] : before;
}

export function orderAccesses(race: Found<Race>, facts: ProgramFacts): Fix | undefined {
  return useAtomic(race, facts) ?? fixOf(l10n.t("Insert __syncthreads()"), false, ...barrierBetween(facts, race.fault));
}
