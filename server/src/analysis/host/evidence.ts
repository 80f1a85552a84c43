// Whether a condition is shown to hold, on the path that the host code is on.
import { lastWhere } from "../../source/halving";
import type { Machine } from "../interpreter/machine";
import { conditionsOf, type Path } from "../interpreter/state";
import { Evaluation, type Model } from "../values/evaluation";
import { and, not, type Scalar } from "../values/scalar";
import { findModel, type Outcome, type Preference } from "../values/search";
import { newStamp, Term, Variable, variablesOf, type Operand } from "../values/term";

/** A step of the search is that much quicker than one of the interpreter. */
const STEPS_PER_TICK = 16;

/** The conditions so far are more than the search can meet, so nothing that follows can be shown to happen. */
export function isStuck({ state }: Machine): boolean {
  for (let step = state.path; step.parent; step = step.parent) if (step.isTooHard) return true;
  return false;
}

function search(m: Machine, conditions: readonly Scalar[], prefer?: Preference): Outcome {
  const result = findModel(conditions as Operand[], prefer);
  m.tick(result.steps / STEPS_PER_TICK);
  return result;
}

/** Finds the outermost step of the path that is too hard, if the path and not the question was to blame. */
function blamePath(m: Machine, prefer?: Preference): void {
  const steps: Path[] = [];
  for (let step = m.state.path; step.parent && step.isTooHard !== false; step = step.parent) steps.push(step);
  const isHard = (step: Path): boolean => {
    const { ranOut } = search(m, conditionsOf(step), prefer);
    step.isTooHard = ranOut;
    return ranOut;
  };
  if (steps.length > 0 && isHard(steps[0]!)) lastWhere(0, steps.length, (index) => isHard(steps[index]!));
}

/** @param conditions With those of the path that count. */
export function modelAlong(m: Machine, conditions: readonly Scalar[], prefer?: Preference): Model | undefined {
  const { model, ranOut } = search(m, conditions, prefer);
  if (ranOut && !isStuck(m)) blamePath(m, prefer);
  return model;
}

export function modelFor(m: Machine, conditions: readonly Scalar[], prefer?: Preference): Model | undefined {
  if (!m.state.isLive || conditions.includes(0) || isStuck(m)) return undefined;
  return modelAlong(m, [...conditions, ...conditionsOf(m.state.path)], prefer);
}

function variablesIn(scalar: Scalar): readonly Variable[] {
  return scalar instanceof Term ? (scalar.variables ??= variablesOf(scalar)) : [];
}

/** The conditions of the path that bear on the given ones, directly or not. */
export function bearingOn(m: Machine, conditions: readonly Scalar[]): Term[] {
  const path = conditionsOf(m.state.path).filter((condition) => condition instanceof Term);
  const [given, ofPath] = [conditions.map(variablesIn), path.map(variablesIn)];
  // Marks are far quicker than a set, and no other walk comes between.
  const walk = newStamp();
  const isMarked = (variable: Variable): boolean => variable.seenBy === walk;
  const bears = path.map(() => false);
  for (const own of given) for (const variable of own) variable.seenBy = walk;
  for (let hasGrown = true; hasGrown;) {
    hasGrown = false;
    for (let i = 0; i < path.length; i++) {
      if (bears[i] || !ofPath[i]!.some(isMarked)) continue;
      hasGrown = bears[i] = true;
      for (const variable of ofPath[i]!) variable.seenBy = walk;
    }
  }
  return path.filter((_, i) => bears[i]);
}

export function isPossible(m: Machine, condition: Scalar): boolean {
  return modelFor(m, [condition]) !== undefined;
}

/**
 * Whether the condition might fail. The search tries few values, so it is spared the conditions of the path that
 * bring in other opaque ones, or a loop's counter: finding no way through those would prove nothing.
 */
function mayFail(m: Machine, condition: Scalar, given: Scalar = 1): boolean {
  const fails = and(given, not(condition));
  if (fails === 0) return false;
  const own = new Set(variablesOf(fails as Operand));
  const isRelevant = (other: Scalar): boolean =>
    !restsOnOpaque(other) ||
    variablesIn(other).every((variable) => variable.freedom !== "opaque" || (own.has(variable) && !m.round));
  return search(m, [fails, ...conditionsOf(m.state.path).filter(isRelevant)]).model !== undefined;
}

export function isCertain(m: Machine, condition: Scalar): boolean {
  return isPossible(m, condition) && !mayFail(m, condition);
}

/** The error code, if the condition says that it is not 0. */
export function failedStatus(condition: Scalar): Variable | undefined {
  if (!(condition instanceof Term) || condition.operator !== "!=" || !condition.operands.includes(0)) return undefined;
  return condition.operands.find(
    (operand): operand is Variable => operand instanceof Variable && operand.freedom === "status",
  );
}

/** The code here deals with a call that failed. */
export function isOnFailure(path: Path): boolean {
  for (let step = path; step.parent; step = step.parent) if (failedStatus(step.condition)) return true;
  return false;
}

export function restsOnOpaque(condition: Scalar): boolean {
  return condition instanceof Term && condition.isOpaque;
}

/** That none of the calls fails whose error codes the condition rests on. */
export function callsSucceed(condition: Scalar): Scalar {
  const statuses = variablesOf(condition as Operand).filter(({ freedom }) => freedom === "status");
  return statuses.map(not).reduce(and, 1);
}

/** Certain, leaving aside that a call into CUDA whose result nobody checks might have failed. */
export function isCertainIfCallsSucceed(m: Machine, condition: Scalar): boolean {
  const succeed = callsSucceed(condition);
  return isPossible(m, and(succeed, condition)) && !mayFail(m, condition, succeed);
}

/** Certain, or possible under values that are free to choose. Inside a loop, earlier rounds may rule a choice out. */
export function isWitnessed(m: Machine, condition: Scalar): boolean {
  return m.round || restsOnOpaque(condition) ? isCertainIfCallsSucceed(m, condition) : isPossible(m, condition);
}

/** The value under a model; variables that it lacks are 0. */
export function valueUnder(model: Model, scalar: Scalar): number {
  return new Evaluation(model, () => 0).of(scalar as Operand) as number;
}
