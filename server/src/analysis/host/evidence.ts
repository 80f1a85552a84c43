// Whether a condition is shown to hold, on the path that the host code is on.
import type { Machine } from "../interpreter/machine";
import { onceEach } from "../interpreter/shapes";
import { conditionsOf } from "../interpreter/state";
import { Evaluation, type Model } from "../values/evaluation";
import { and, not, type Scalar } from "../values/scalar";
import { findModel, type Preference } from "../values/search";
import { Term, Variable, variablesOf, type Operand } from "../values/term";

export function modelFor(m: Machine, conditions: readonly Scalar[], prefer?: Preference): Model | undefined {
  if (!m.state.isLive || conditions.includes(0)) return undefined;
  const { model, steps } = findModel([...conditions, ...conditionsOf(m.state.path)] as Operand[], prefer);
  m.tick(steps / 4);
  return model;
}

const variablesIn = onceEach((term: Term) => variablesOf(term));

/** Like `modelFor`, but heeds only those conditions of the path that bear on the given ones, directly or not. */
export function localModelFor(m: Machine, conditions: readonly Scalar[], prefer: Preference): Model | undefined {
  if (!m.state.isLive || conditions.includes(0)) return undefined;
  const reached = new Set(conditions.flatMap((condition) => (condition instanceof Term ? variablesIn(condition) : [])));
  const path = conditionsOf(m.state.path).filter((condition) => condition instanceof Term);
  const apart = new Set(path);
  for (let count = -1; count !== apart.size;) {
    count = apart.size;
    for (const condition of apart) {
      if (!variablesIn(condition).some((variable) => reached.has(variable))) continue;
      apart.delete(condition);
      for (const variable of variablesIn(condition)) reached.add(variable);
    }
  }
  const { model, steps } = findModel([...conditions, ...path.filter((each) => !apart.has(each))] as Operand[], prefer);
  m.tick(steps / 4);
  return model;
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
    variablesOf(other as Operand).every((variable) => variable.freedom !== "opaque" || (own.has(variable) && !m.round));
  const { model, steps } = findModel([fails, ...conditionsOf(m.state.path).filter(isRelevant)] as Operand[]);
  m.tick(steps / 4);
  return model !== undefined;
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

export function restsOnOpaque(condition: Scalar): boolean {
  return variablesOf(condition as Operand).some(({ freedom }) => freedom === "opaque");
}

/** Certain, leaving aside that a call into CUDA whose result nobody checks might have failed. */
export function isCertainIfCallsSucceed(m: Machine, condition: Scalar): boolean {
  const statuses = variablesOf(condition as Operand).filter(({ freedom }) => freedom === "status");
  const succeed = statuses.map(not).reduce(and, 1);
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
