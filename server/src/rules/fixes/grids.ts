// Mends a launch's grid and block.
import * as l10n from "@vscode/l10n";
import type { ShortGrid } from "../../analysis/device/faults";
import type { InvalidLaunch, ProgramFacts, Trial } from "../../analysis/facts";
import { isPlain, simpleName } from "../../analysis/interpreter/shapes";
import type { LaunchCase } from "../../analysis/scenario";
import { AXES, type Axis } from "../../analysis/values/basis";
import type { Expression, Span } from "../../syntax/ir";
import { contains, descendants } from "../../syntax/walk";
import type { Edit, Fix } from "../finding";
import { ancestorsOf, expressionAt, isSameCode } from "../support/code";
import { causeOf } from "../support/grid-causes";
import type { Found } from "../support/rule";
import { fixOf, insertAt, operandText, replace, swap } from "./editing";
import { dividedAmount, gridSizesOf, launchOf } from "./lengths";
import { mayWait, mentions } from "./threads";
import { isInPlainSight } from "./unseen";

/** Rewrites `n / b` as `(n + b - 1) / b`, and `n >> k` likewise. */
function roundedUp(facts: ProgramFacts, span: Span | undefined): Edit | undefined {
  const division = span && expressionAt(facts, span);
  if (division?.kind !== "binary" || (division.operator !== "/" && division.operator !== ">>")) return undefined;
  const [work, right] = [operandText(facts, division.left), operandText(facts, division.right)];
  if (!work || !right || !isPlain(division.right)) return undefined;
  const each = division.operator === "/" ? right : `(1 << ${right})`;
  const spare = /^[1-9]\d*$/.test(each) ? String(Number(each) - 1) : `${each} - 1`;
  return replace(facts, span, `(${work} + ${spare}) ${division.operator} ${right}`);
}

/** Along every axis that drops a remainder. */
function roundUp(facts: ProgramFacts, { divisions, scenario }: LaunchCase, isSafe: boolean): Fix | undefined {
  const short = AXES.filter((axis) => {
    const rounding = scenario.rounding[axis];
    return rounding?.direction === "down" && rounding.work % rounding.perBlock !== 0;
  });
  const spans = new Set(short.map((axis) => divisions[axis]));
  return fixOf(l10n.t("Round the number of blocks up"), isSafe, ...[...spans].map((span) => roundedUp(facts, span)));
}

/** Whether the kernel does nothing outside its guard, and the host uses the number of blocks for this launch alone. */
function isExtraBlockHarmless({ fault, trial }: Found<ShortGrid>, facts: ProgramFacts): boolean {
  const { statements } = trial.kernel.body!;
  const position = statements.findIndex(({ span }) => contains(span, fault.guard!));
  const branch = statements[position];
  if (branch?.kind !== "if" || branch.otherwise || !contains(branch.condition.span, fault.guard!)) return false;
  const returns = descendants(branch.then).some(({ kind }) => kind === "return");
  const onlyComputes = statements
    .slice(0, position)
    .every(
      (each) =>
        each.kind === "declare" &&
        each.declarations.every((v) => v.kind === "variable" && v.initialiser && isPlain(v.initialiser)),
    );
  const usesBlock = statements.slice(position).some((each) => mentions(each, new Set(["blockIdx"])));
  const [division, ...others] = trial.case.divisions.filter((_, axis) => trial.case.scenario.rounding[axis]);
  if (!division || others.length > 0 || !onlyComputes || usesBlock || mayWait(facts, trial.kernel)) return false;
  if (!returns && position < statements.length - 1) return false;
  const path = ancestorsOf(facts, division);
  const twins = descendants(path[0]!).filter(
    ({ kind, span }) => kind === "binary" && isSameCode(facts, span, division),
  );
  const launches = descendants(path[0]!).filter(({ kind }) => kind === "launch");
  if (twins.some(({ span }) => span !== division && !launches.some((launch) => contains(launch.span, span))))
    return false;
  if (contains(trial.launch!.span, division)) return true;
  const variable = path.findLast((node) => node.kind === "variable");
  const uses = descendants(path[0]!).filter((node) => node.kind === "name" && simpleName(node) === variable?.name);
  return uses.length === 1 && contains(trial.launch!.configuration[0]!, uses[0]!.span);
}

function swapAxes(facts: ProgramFacts, trial: Trial, [a, b]: readonly [Axis, Axis]): Fix | undefined {
  const { divisions, scenario } = trial.case;
  const sizes = gridSizesOf(facts, trial);
  const fits = (axis: Axis, other: Axis): boolean => scenario.rounding[axis]?.perBlock === trial.run.shape.block[other];
  const divided = (axis: Axis): Span | undefined => {
    const division = divisions[axis] && expressionAt(facts, divisions[axis]);
    return division && dividedAmount(facts, division)?.span;
  };
  // Where each axis has its own block size for a divisor, only the lengths are in the wrong places.
  const movesSizes = fits(a, b) && fits(b, a) && sizes[a] && sizes[b] && (!fits(a, a) || sizes[a].kind === "name");
  const edits = movesSizes ? swap(facts, sizes[a]!.span, sizes[b]!.span) : swap(facts, divided(a), divided(b));
  return fixOf(l10n.t("Swap the grid's axes"), false, ...edits);
}

/** Puts `dim3` before the parenthesis of `(a, b)`. */
function nameDim3(facts: ProgramFacts, sizes: Expression): Edit | undefined {
  const location = facts.locate(sizes.span);
  const { file, start, end } = location;
  const opening = /\(\s*$/.exec(file.text.slice(Math.max(0, start - 40), start))?.[0];
  const at = start - (opening?.length ?? 0);
  // In `dim3 block((a, b))` there is one pair too many, and the name does no harm.
  const isBracketed = opening && /^\s*\)/.test(file.text.slice(end, end + 40)) && !/\w/.test(file.text[at - 1] ?? "");
  return isBracketed && facts.unitOf(sizes.span).isEditable(sizes.span) ? insertAt(location, at, "dim3") : undefined;
}

export function widenGrid(witness: Found<ShortGrid>, facts: ProgramFacts): Fix | undefined {
  const { fault, trial } = witness;
  const cause = causeOf(witness, facts);
  if (cause.kind === "swapped-axes") return swapAxes(facts, trial, [fault.axis, cause.other]);
  if (cause.kind === "comma")
    return fixOf(l10n.t("Use {0}", "dim3(…)"), false, ...cause.sizes.map((each) => nameDim3(facts, each)));
  // With no guard in the kernel, the extra block would run past the buffer.
  if (cause.kind !== "rounded-down" || !fault.guard) return undefined;
  const isSeen =
    launchOf(facts, trial) && isInPlainSight(facts, trial.kernel.span) && isInPlainSight(facts, trial.launch!.span);
  return roundUp(facts, trial.case, isExtraBlockHarmless(witness, facts) && isSeen === true);
}

export function mendLaunch({ launch, case: each, problem }: InvalidLaunch, facts: ProgramFacts): Fix | undefined {
  if (problem.kind === "zero" && problem.of === "grid") return roundUp(facts, each, false);
  const [grid, block] = launch.configuration;
  return problem.kind === "swapped"
    ? fixOf(l10n.t("Swap grid and block"), false, ...swap(facts, grid, block))
    : undefined;
}
