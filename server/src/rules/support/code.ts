// Finds the code round a span, and reads it.
import type { ProgramFacts } from "../../analysis/facts";
import { namesIn } from "../../analysis/interpreter/shapes";
import { textAt } from "../../source/file";
import { firstIndexWhere } from "../../source/halving";
import type { Expression, FunctionDeclaration, Span, Statement } from "../../syntax/ir";
import { childrenOf, contains, descendants, type IrNode } from "../../syntax/walk";

export function statementsOf(body: Statement): readonly Statement[] {
  return body.kind === "block" ? body.statements : [body];
}

/** By halving, since a generated function may have thousands of statements and a finding in each. */
function statementsNear(statements: readonly Statement[], span: Span): readonly Statement[] {
  const first = firstIndexWhere(statements, (each) => each.span.last >= span.first);
  return statements.slice(first, first + 2);
}

/** The nodes that hold a span, outermost first. */
export function ancestorsOf(facts: ProgramFacts, span: Span): IrNode[] {
  const path: IrNode[] = [];
  const holds = (node: IrNode): boolean => contains(node.span, span);
  const { declarations, hostDeclarations } = facts.unitOf(span);
  let node: IrNode | undefined = declarations.findLast(holds) ?? hostDeclarations.findLast(holds);
  // The variables of `int a = 1, b = 2;` share one span, so they are told apart by where their names are.
  const isReached = (child: IrNode): boolean => child.kind !== "variable" || child.nameSpan.first <= span.first;
  while (node) {
    path.push(node);
    const near: readonly IrNode[] = node.kind === "block" ? statementsNear(node.statements, span) : childrenOf(node);
    const children = near.filter(holds);
    node = children[0]?.kind === "variable" ? (children.findLast(isReached) ?? children[0]) : children[0];
  }
  return path;
}

export function functionAt(facts: ProgramFacts, span: Span): FunctionDeclaration | undefined {
  return ancestorsOf(facts, span).findLast((node) => node.kind === "function");
}

export function expressionAt(facts: ProgramFacts, span: Span): Expression | undefined {
  return ancestorsOf(facts, span).find((node) => contains(span, node.span)) as Expression | undefined;
}

/** The span's text as the user wrote it, unless it comes from a macro's body. */
export function sourceOf(facts: ProgramFacts, span: Span | undefined): string | undefined {
  return span && facts.unitOf(span).isEditable(span) ? textAt(facts.locate(span)) : undefined;
}

/** Whether two spans have the same tokens after macro expansion. */
export function isSameCode(facts: ProgramFacts, a: Span, b: Span): boolean {
  const textOf = (span: Span): string => facts.unitOf(span).tokens(span).join(" ");
  return textOf(a) === textOf(b);
}

export function isNull(value: Expression | undefined): boolean {
  if (value?.kind === "cast") return isNull(value.operand);
  if (value?.kind === "list") return value.items.every((item) => isNull(item.value));
  return value?.kind === "null" || (value?.kind === "number" && value.value === 0);
}

/** The function waits in an empty loop for the buffer to change, so it means to use it while the GPU does. */
export function isPolled(facts: ProgramFacts, { span, name }: { span: Span; name: string }): boolean {
  const owner = functionAt(facts, span);
  const spins = (node: IrNode): boolean =>
    node.kind === "loop" &&
    descendants(node.body).length === 1 &&
    !!node.condition &&
    namesIn(node.condition).has(name);
  return owner !== undefined && descendants(owner).some(spins);
}
