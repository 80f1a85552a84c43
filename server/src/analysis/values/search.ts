// Looks for values that make some conditions true, by trying a few likely ones. Not finding any proves nothing.
import { Evaluation, type Model } from "./evaluation";
import { Term, Variable, variablesOf, type Operand } from "./term";

/** The values to try for a variable, best first. */
export type Preference = (variable: Variable) => readonly number[];

const MAX_STEPS = 4_000;

export const anyValue: Preference = (variable) => (variable.freedom === "count" ? [1, 9] : [0, 1, 1000, 1024]);

/** No list of likely values meets `total == rows * cols`, so such a variable is computed from the others. */
function define(condition: Operand, definitions: Map<Variable, Operand>): void {
  if (!(condition instanceof Term)) return;
  const [a, b] = condition.operands as [Operand, Operand];
  if (condition.operator === "&&") return [a, b].forEach((part) => define(part, definitions));
  const [variable, value] = a instanceof Variable ? [a, b] : [b, a];
  if (condition.operator !== "==" || !(variable instanceof Variable) || value instanceof Variable) return;
  const mentionsIt = (operand: Operand): boolean =>
    variablesOf(operand).some((other) => other === variable || mentionsIt(definitions.get(other) ?? 0));
  const isFree = variable.settled === undefined && !definitions.has(variable) && variable.type.name !== "bool";
  if (isFree && !mentionsIt(value)) definitions.set(variable, value);
}

export function findModel(
  conditions: readonly Operand[],
  prefer: Preference = anyValue,
): { model?: Model; steps: number } {
  const model: Model = new Map();
  const evaluation = new Evaluation(model);
  for (const condition of conditions) define(condition, evaluation.definitions);

  /** Undefined on success; else the variables to blame, so that the search jumps back past the others. */
  function solveFrom(start: number): Set<Variable> | undefined {
    for (let index = start; index < conditions.length; index++) {
      const result = evaluation.of(conditions[index]!);
      if (evaluation.steps > MAX_STEPS) return new Set();
      if (result instanceof Variable) return tryValues(result, index);
      if (!result) return evaluation.variablesBehind(conditions[index]!);
    }
    for (const variable of evaluation.definitions.keys()) model.set(variable, evaluation.of(variable) as number);
    return undefined;
  }

  function tryValues(variable: Variable, index: number): Set<Variable> | undefined {
    const blamed = new Set<Variable>();
    const values = variable.type.name === "bool" ? [0, 1] : [...prefer(variable), ...variable.hints, 0, 1];
    for (const [i, value] of values.entries()) {
      if (values.indexOf(value) < i) continue;
      model.set(variable, value);
      const conflict = evaluation.tentatively(() => solveFrom(index));
      if (!conflict) return undefined;
      model.delete(variable);
      if (!conflict.delete(variable)) return conflict;
      for (const other of conflict) blamed.add(other);
    }
    return blamed;
  }

  return { model: solveFrom(0) ? undefined : model, steps: evaluation.steps };
}
