// Gives terms their values under a model.
import { compute, type Operator } from "./arithmetic";
import { newStamp, Term, Variable, type Operand } from "./term";

export type Model = Map<Variable, number>;

export class Evaluation {
  steps = 0;
  /** Variables that take the value of a term, and are not chosen. */
  readonly definitions: Map<Variable, Operand> = new Map();
  private readonly stamp = newStamp();
  private readonly trail: Term[] = [];

  /** @param choose Gives a value to a variable that the model lacks. Without it, evaluation stops there. */
  constructor(
    private readonly model: Model,
    private readonly choose?: (variable: Variable) => number,
  ) {}

  /** The value, or the variable that is needed next. */
  of(operand: Operand): number | Variable {
    if (typeof operand === "number") return operand;
    if (operand.evaluatedBy === this.stamp) return operand.value;
    const result = this.compute(operand);
    if (typeof result === "number") {
      operand.evaluatedBy = this.stamp;
      operand.value = result;
      this.trail.push(operand);
    }
    return result;
  }

  /** Runs `attempt`, and forgets what it evaluated, so that the model may change. */
  tentatively<Result>(attempt: () => Result): Result {
    const { length } = this.trail;
    const result = attempt();
    while (this.trail.length > length) this.trail.pop()!.evaluatedBy = 0;
    return result;
  }

  /** The variables that the value rests on. Where the second operand alone settles `&&` or `||`, the first is left out. */
  variablesBehind(root: Operand): Set<Variable> {
    const variables = new Set<Variable>();
    const walk = newStamp();
    const visit = (term: Operand | undefined): void => {
      if (!(term instanceof Term) || !term.isNewTo(walk)) return;
      this.steps++;
      if (term instanceof Variable) {
        if (this.definitions.has(term)) visit(this.definitions.get(term));
        else if (term.settled === undefined) variables.add(term);
        return;
      }
      const { 0: first, 1: second, 2: third } = term.operands;
      const settling = term.operator === "&&" ? 0 : term.operator === "||" ? 1 : NaN;
      if (this.of(first!) === settling) return visit(first);
      if (this.of(term) !== settling) visit(first);
      visit(term.operator === "select" && !this.of(first!) ? third : second);
    };
    visit(root);
    return variables;
  }

  private compute(term: Term): number | Variable {
    this.steps++;
    if (term instanceof Variable) {
      const defined = term.settled ?? this.definitions.get(term);
      if (defined !== undefined) return this.of(defined);
      if (this.choose && !this.model.has(term)) this.model.set(term, this.choose(term));
      return this.model.get(term) ?? term;
    }
    const { operator, operands } = term;
    const a = this.of(operands[0]!);
    if (typeof a !== "number") return a;
    if (operator === "select") return this.of(operands[a ? 1 : 2]!);
    if ((operator === "&&" && a === 0) || (operator === "||" && a === 1)) return a;
    const b = this.of(operands[1] ?? 0);
    return typeof b === "number" ? compute(operator as Operator, term.type, a, b) : b;
  }
}
