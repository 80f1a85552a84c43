// Looks for values that make some conditions true, by trying a few likely ones. Not finding any proves nothing.
import { compute, type Operator } from "./arithmetic";
import { Term, Variable, type Operand } from "./term";

export type Model = Map<Variable, number>;
/** The values to try for a variable, best first. */
export type Preference = (variable: Variable) => readonly number[];

const MAX_STEPS = 8_000;

export const anyValue: Preference = (variable) => (variable.freedom === "count" ? [1, 9] : [0, 1, 1000, 1024]);

/** Evaluates terms under a model, and remembers which variables that took. */
export class Evaluation {
  readonly used: Set<Variable> = new Set();
  steps = 0;
  private readonly results = new Map<Term, number>();

  /** @param choose Gives a value to a variable that the model lacks. Without it, evaluation stops there. */
  constructor(
    private readonly model: Model,
    private readonly choose?: (variable: Variable) => number,
  ) {}

  /** The value, or the variable that is needed next. */
  of(operand: Operand): number | Variable {
    if (!(operand instanceof Term)) return operand;
    const result = this.results.get(operand) ?? this.compute(operand);
    if (typeof result === "number") this.results.set(operand, result);
    return result;
  }

  private compute(term: Term): number | Variable {
    this.steps++;
    if (term instanceof Variable) {
      if (term.settled !== undefined) return term.settled;
      if (this.choose && !this.model.has(term)) this.model.set(term, this.choose(term));
      this.used.add(term);
      return this.model.get(term) ?? term;
    }
    const [first, second = 0, third = 0] = term.operands;
    const a = this.of(first!);
    if (a instanceof Variable) return a;
    if (term.operator === "select") return this.of(a ? second : third);
    if ((term.operator === "&&" && a === 0) || (term.operator === "||" && a === 1)) return a;
    const b = this.of(second);
    return b instanceof Variable ? b : compute(term.operator as Operator, term.type, a, b);
  }
}

export function findModel(
  conditions: readonly Operand[],
  prefer: Preference = anyValue,
): { model?: Model; steps: number } {
  const model: Model = new Map();
  let steps = 0;

  /** Undefined on success; else the variables to blame, so that the search jumps back past the others. */
  function solveFrom(start: number): Set<Variable> | undefined {
    for (let index = start; index < conditions.length; index++) {
      const evaluation = new Evaluation(model);
      const result = evaluation.of(conditions[index]!);
      steps += evaluation.steps;
      if (steps > MAX_STEPS) return new Set();
      if (result instanceof Variable) return tryValues(result, index);
      if (!result) return evaluation.used;
    }
    return undefined;
  }

  function tryValues(variable: Variable, index: number): Set<Variable> | undefined {
    const blamed = new Set<Variable>();
    const values = variable.type.name === "bool" ? [0, 1] : new Set([...prefer(variable), ...variable.hints, 0, 1]);
    for (const value of values) {
      model.set(variable, value);
      const conflict = solveFrom(index);
      if (!conflict) return undefined;
      model.delete(variable);
      if (!conflict.delete(variable)) return conflict;
      for (const other of conflict) blamed.add(other);
    }
    return blamed;
  }

  return { model: solveFrom(0) ? undefined : model, steps };
}
