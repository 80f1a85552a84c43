// Looks for values that make some conditions true, by trying a few likely ones. Not finding any proves nothing.
import { Evaluation, type Model } from "./evaluation";
import { newStamp, Term, unwrapped, Variable, variablesOf, type Operand } from "./term";

/** The values to try for a variable, best first. */
export type Preference = (variable: Variable) => readonly number[];

const MAX_STEPS = 4_000;
const TRUTHS: readonly number[] = [0, 1];
const ANY_COUNTS = [1, 9];
const ANY_NUMBERS = [0, 1, 1000, 1024];
const ROUND_SIZES = [1024, 256];

export const anyValue: Preference = ({ freedom }) => (freedom === "count" ? ANY_COUNTS : ANY_NUMBERS);

/** No list of likely values meets `total == rows * cols`, so such a variable is computed from the others. */
function define(condition: Operand, definitions: Map<Variable, Operand>): void {
  if (typeof condition === "number") return;
  if (condition.operator === "&&") for (const part of condition.operands) define(part, definitions);
  if (condition.operator !== "==" || condition.operands[0] === condition.operands[1]) return;
  const [a, b] = condition.operands.map(unwrapped) as [Operand, Operand];
  const [variable, value] = a instanceof Variable ? [a, b] : [b, a];
  if (!(variable instanceof Variable) || value instanceof Variable) return;
  const mentionsIt = (operand: Operand): boolean =>
    variablesOf(operand).some((other) => other === variable || mentionsIt(definitions.get(other) ?? 0));
  const isFree = variable.settled === undefined && !definitions.has(variable) && variable.type.name !== "bool";
  if (isFree && !mentionsIt(value)) definitions.set(variable, value);
}

export interface Outcome {
  readonly model?: Model;
  readonly steps: number;
  /** It gave up, with values still to try. */
  readonly ranOut: boolean;
}

function troubleOf(condition: Operand): number {
  return typeof condition === "number" ? 0 : condition.troubles;
}

/** A search that runs out starts again from the conditions that failed most, and at last with round sizes first. */
export function findModel(conditions: readonly Operand[], prefer: Preference = anyValue): Outcome {
  const round: Preference = (variable) =>
    prefer(variable)[0]! > ROUND_SIZES[0]! / 2 ? [...ROUND_SIZES, ...prefer(variable)] : prefer(variable);
  let steps = 0;
  for (const preference of [prefer, prefer, round]) {
    const isTroubled = conditions.some(troubleOf);
    const outcome = attempt(
      isTroubled ? conditions.toSorted((a, b) => troubleOf(b) - troubleOf(a)) : conditions,
      preference,
    );
    steps += outcome.steps;
    if (!outcome.ranOut) return { ...outcome, steps };
  }
  return { steps, ranOut: true };
}

function attempt(conditions: readonly Operand[], prefer: Preference): Outcome {
  const failed: Operand[] = [];
  const model: Model = new Map();
  const evaluation = new Evaluation(model);
  for (const condition of conditions) define(condition, evaluation.definitions);

  /** Undefined on success; else the variables to blame, so that the search jumps back past the others. */
  function solveFrom(start: number): Variable[] | undefined {
    for (let index = start; index < conditions.length; index++) {
      const result = evaluation.of(conditions[index]!);
      if (evaluation.steps > MAX_STEPS) return [];
      if (typeof result !== "number") return tryValues(result, index);
      if (result) continue;
      failed.push(conditions[index]!);
      return evaluation.variablesBehind(conditions[index]!);
    }
    for (const variable of evaluation.definitions.keys()) model.set(variable, evaluation.of(variable) as number);
    return undefined;
  }

  function tryValues(variable: Variable, index: number): Variable[] | undefined {
    const blamed: Variable[] = [];
    const first = variable.type.name === "bool" ? TRUTHS : prefer(variable);
    // The first value mostly does, so the others are listed only when it has not.
    let values = first.length > 0 ? first : [...variable.hints, ...TRUTHS];
    for (let i = 0; i < values.length; i++) {
      const value = values[i]!;
      if (values.indexOf(value) < i) continue;
      model.set(variable, value);
      const { mark } = evaluation;
      const conflict = solveFrom(index);
      evaluation.goBackTo(mark);
      if (!conflict) return undefined;
      if (!conflict.includes(variable)) {
        model.delete(variable);
        return conflict;
      }
      if (values === first && first !== TRUTHS) values = [...first, ...variable.hints, ...TRUTHS];
      const walk = newStamp();
      variable.seenBy = walk;
      for (const other of blamed) other.seenBy = walk;
      for (const other of conflict) if (other.isNewTo(walk)) blamed.push(other);
    }
    model.delete(variable);
    return blamed;
  }

  const isMet = !solveFrom(0);
  const ranOut = !isMet && evaluation.steps > MAX_STEPS;
  for (const condition of ranOut ? failed : []) if (condition instanceof Term) condition.troubles++;
  return { model: isMet ? model : undefined, steps: evaluation.steps, ranOut };
}
