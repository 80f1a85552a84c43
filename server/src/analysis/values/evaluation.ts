// Gives terms their values under a model.
import { compute } from "./arithmetic";
import { newStamp, type Operand, type Term, type Variable } from "./term";

export type Model = Map<Variable, number>;

export class Evaluation {
  steps = 0;
  /** Variables that take the value of a term, and are not chosen. */
  readonly definitions: Map<Variable, Operand> = new Map();
  private readonly stamp = newStamp();
  private readonly trail: Term[] = [];

  /** @param choose Gives a value, always the same, to a variable that the model lacks. Without it, evaluation stops there. */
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

  get mark(): number {
    return this.trail.length;
  }

  /** Forgets what was evaluated since the mark, so that the model may change. */
  goBackTo(mark: number): void {
    while (this.trail.length > mark) this.trail.pop()!.evaluatedBy = 0;
  }

  /** The variables that the value rests on. Where the second operand alone settles `&&` or `||`, the first is left out. */
  variablesBehind(root: Operand): Variable[] {
    const variables: Variable[] = [];
    this.collect(root, newStamp(), variables);
    return variables;
  }

  private collect(term: Operand, walk: number, variables: Variable[]): void {
    if (typeof term === "number" || term.seenBy === walk) return;
    term.seenBy = walk;
    this.steps++;
    const { operator, operands } = term;
    if (operator === "variable") {
      const defined = this.definitionOf(term as Variable);
      if (defined !== undefined) this.collect(defined, walk, variables);
      else if ((term as Variable).settled === undefined) variables.push(term as Variable);
      return;
    }
    const settling = operator === "&&" ? 0 : operator === "||" ? 1 : NaN;
    const first = this.of(operands[0]!);
    if (first === settling) return this.collect(operands[0]!, walk, variables);
    if (this.of(term) !== settling) this.collect(operands[0]!, walk, variables);
    this.collect(operands[operator === "select" && !first ? 2 : 1]!, walk, variables);
  }

  private definitionOf(variable: Variable): Operand | undefined {
    return this.definitions.size > 0 ? this.definitions.get(variable) : undefined;
  }

  private compute(term: Term): number | Variable {
    this.steps++;
    const { operator, operands } = term;
    if (operator === "variable") {
      const variable = term as Variable;
      const defined = variable.settled ?? this.definitionOf(variable);
      if (defined !== undefined) return this.of(defined);
      return this.model.get(variable) ?? this.choose?.(variable) ?? variable;
    }
    const a = this.of(operands[0]!);
    if (typeof a !== "number") return a;
    if (operator === "select") return this.of(operands[a ? 1 : 2]!);
    if ((operator === "&&" && a === 0) || (operator === "||" && a === 1)) return a;
    const b = this.of(operands[1] ?? 0);
    return typeof b === "number" ? compute(operator, term.type, a, b) : b;
  }
}
