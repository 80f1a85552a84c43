// Takes expressions apart.
import { onceEach } from "../../source/remembering";
import { simpleName } from "../../analysis/interpreter/shapes";
import type { BinaryOperator, Call, Expression } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";

/** The variables and functions that the code names. The `x` of `blockIdx.x` is a field, and no variable `x`. */
export const variablesIn: (node: IrNode) => ReadonlySet<string> = onceEach(
  (root) =>
    new Set(
      descendants(root).flatMap((node) => {
        if (node.kind === "unknown" || node.kind === "unreadable") return node.names;
        return node.kind === "name" ? node.name.at(-1)!.text : node.kind === "call" ? calledName(node) : [];
      }),
    ),
);

export function withoutCasts(expression: Expression): Expression {
  return expression.kind === "cast" ? withoutCasts(expression.operand) : expression;
}

/** `a`, `b` and `c` of `a * b * c`. */
export function operandsOf(expression: Expression, operator: BinaryOperator): Expression[] {
  return expression.kind === "binary" && expression.operator === operator
    ? [expression.left, expression.right].flatMap((side) => operandsOf(side, operator))
    : [expression];
}

export interface Addend {
  readonly value: Expression;
  readonly sign: number;
}

export function addendsOf(expression: Expression, sign = 1): Addend[] {
  const value = withoutCasts(expression);
  if (value.kind !== "binary" || (value.operator !== "+" && value.operator !== "-")) return [{ value, sign }];
  return [...addendsOf(value.left, sign), ...addendsOf(value.right, value.operator === "-" ? -sign : sign)];
}

/** The variable that `v[i].x`, `*(v + i)`, `&v[i]` or `v.data()` leads into. */
export function rootOf(expression: Expression): string | undefined {
  switch (expression.kind) {
    case "index":
    case "member":
      return rootOf(expression.base);
    case "cast":
    case "unary":
      return rootOf(expression.operand);
    case "binary":
      return rootOf(expression.left);
    case "call":
      return expression.callee.kind === "member" ? rootOf(expression.callee) : undefined;
    default:
      return simpleName(expression);
  }
}

/** The last part of a function's or a method's name. */
export function calledName({ callee }: Pick<Call, "callee">): string {
  return callee.kind === "name" ? callee.name.at(-1)!.text : callee.kind === "member" ? callee.member.text : "";
}

export function isAtomic(node: IrNode | undefined): boolean {
  return node?.kind === "call" && calledName(node).startsWith("atomic");
}

/** `y` and `x` of `tile[y][x]`. */
export function subscriptsOf(node: IrNode): Expression[] {
  return node.kind === "index" ? [...subscriptsOf(node.base), node.index] : [];
}

export function isAddressOf(expression: Expression, name: string): boolean {
  if (expression.kind === "cast") return isAddressOf(expression.operand, name);
  return expression.kind === "unary" && expression.operator === "&" && simpleName(expression.operand) === name;
}
