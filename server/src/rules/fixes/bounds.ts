// Keeps the surplus threads of a kernel away from memory past the end.
import * as l10n from "@vscode/l10n";
import type { ProgramFacts, Trial } from "../../analysis/facts";
import { AXES } from "../../analysis/values/basis";
import type { Binary, FunctionDeclaration } from "../../syntax/ir";
import { contains, descendants } from "../../syntax/walk";
import type { Fix } from "../finding";
import { ancestorsOf, expressionAt, isNull } from "../support/code";
import { fixOf, insertBeside, statementAt, type Edits } from "./editing";
import { conditionOf, guardsFor, siteOf, straysOf, trialsOf, type Guard, type Stray } from "./guards";
import { addLengthParameter } from "./length-parameter";
import { isAssignedIn } from "./scope";
import { escortSurplus } from "./surplus";
import { derivedFrom, mayWait, mentions } from "./threads";
import { isInPlainSight } from "./unseen";

function returnEarly(facts: ProgramFacts, kernel: FunctionDeclaration, guards: readonly Guard[]): Edits {
  const { statements } = kernel.body!;
  const code = `if (${guards.map(({ index, limit }) => `${index} >= ${limit!.text}`).join(" || ")}) return;`;
  const last = statements.findLast((statement) => guards.some(({ declaration }) => declaration === statement));
  return insertBeside(facts, { statement: last ?? statements[0]!, isBare: false }, last ? "after" : "before", code);
}

/** Surplus threads that do no harm may be filling a buffer that was padded for them. */
function mayPad(trial: Trial): boolean {
  const { rounding } = trial.case.scenario;
  const hasSurplus = AXES.some((axis) => rounding[axis] && rounding[axis].work % rounding[axis].perBlock !== 0);
  const overrun = new Set(straysOf(trial).map((stray) => siteOf(stray).memoryKey));
  const isFilled = ([key, { written }]: [string, { written?: unknown }]): boolean => !!written && !overrun.has(key);
  return hasSurplus && [...trial.run.footprints].some(isFilled);
}

/** Whether surplus threads write, in a statement of its own, to a buffer that has room for them. A guard would end that. */
function fillsPadding(facts: ProgramFacts, trial: Trial, guards: readonly Guard[]): boolean {
  const strays = straysOf(trial).map(siteOf);
  const indices = derivedFrom(
    trial.kernel,
    guards.map(({ index }) => index),
  );
  return trial.run.costs.some(({ site: { op, space, memoryKey, span, calls } }) => {
    const hasRoom =
      trial.case.buffers.get(memoryKey)?.allocation && !strays.some((each) => each.memoryKey === memoryKey);
    if (op !== "store" || space !== "global" || !hasRoom || calls.length > 0) return false;
    const isGuarded = ancestorsOf(facts, span).some((node) => node.kind === "if" && mentions(node.condition, indices));
    const statement = statementAt(facts, span)?.statement;
    const isApart = statement && !strays.some((each) => contains(statement.span, each.calls[0] ?? each.span));
    return isApart && !isGuarded && mentions(expressionAt(facts, span), indices);
  });
}

/** Code that compares the thread's index may have work for the surplus threads. */
function comparisonsOfIndex(kernel: FunctionDeclaration): Binary[] {
  const indices = derivedFrom(kernel, ["threadIdx", "blockIdx"]);
  return descendants(kernel)
    .filter((node) => node.kind === "binary")
    .filter((node) => /^([<>]=?|[=!]=)$/.test(node.operator) && mentions(node, indices));
}

/** Whether the surplus threads have nothing to do: no barrier to reach, and no branch of their own. */
function mayLeave(facts: ProgramFacts, { kernel, run }: Trial): boolean {
  // Code out of sight may hold a barrier. The first thread always has data.
  const waits = run.synchronises || mayWait(facts, kernel) || !isInPlainSight(facts, kernel.span);
  return !waits && comparisonsOfIndex(kernel).every(({ right }) => isNull(right));
}

function canReturnSafely(facts: ProgramFacts, { fault, trial: { kernel } }: Stray, guards: readonly Guard[]): boolean {
  return (
    fault.kind === "overrun" &&
    comparisonsOfIndex(kernel).length === 0 &&
    guards.every(({ limit }) => limit!.isTraced && !limit!.text.includes("/")) &&
    !trialsOf(facts, kernel).some(mayPad)
  );
}

export function guardSurplus(stray: Stray, facts: ProgramFacts): Fix | undefined {
  const { trial } = stray;
  const { kernel } = trial;
  const own = guardsFor(facts, stray);
  const others = straysOf(trial).flatMap((other) => guardsFor(facts, other));
  const named = [...own, ...others].filter(
    (guard, i, all) => all.findIndex(({ index }) => index === guard.index) === i,
  );
  const [axis, secondAxis] = new Set(named.filter(({ limit }) => !limit).map((guard) => guard.axis));
  if (own.length === 0 || secondAxis !== undefined) return undefined;
  const added =
    axis === undefined ? undefined : addLengthParameter(facts, trialsOf(facts, kernel), axis, siteOf(stray).memoryKey);
  if (axis !== undefined && !added) return undefined;

  const completed = (guard: Guard): Guard => ({
    ...guard,
    limit: guard.limit ?? { text: added!.name, isTraced: false },
  });
  const guards = named
    .map(completed)
    .sort((a, b) => (a.declaration?.span.first ?? 0) - (b.declaration?.span.first ?? 0));
  const condition = conditionOf(own.map(completed))!;
  const title = added ? l10n.t("Pass the length, and check {0}", condition) : l10n.t("Check {0}", condition);
  const parameter = added?.edits ?? [];
  const hasOnePosition = new Set(guards.map((guard) => guard.axis)).size === guards.length;
  if (trialsOf(facts, kernel).some((each) => fillsPadding(facts, each, guards))) return undefined;
  if (hasOnePosition && mayLeave(facts, trial))
    return fixOf(title, canReturnSafely(facts, stray, guards), ...parameter, ...returnEarly(facts, kernel, guards));

  const names = new Set(guards.map(({ index }) => index));
  if (isAssignedIn(kernel, names) || guards.some(({ declaration }) => !declaration)) return undefined;
  const bounds = guards.map((guard) => ({
    text: conditionOf([guard])!,
    names: [guard.index],
    limit: guard.limit!.text,
  }));
  const edits = escortSurplus(facts, { kernel, bounds });
  return edits.length > 0 ? fixOf(title, false, ...parameter, ...edits) : undefined;
}
