// Puts right the two places where the grammar can group operators unlike C++.
import type { SyntaxNode } from "./tree";

const POSTFIX = new Set(["update_expression", "subscript_expression", "field_expression", "call_expression"]);
const PREFIX = new Set(["unary_expression", "pointer_expression", "cast_expression"]);

/** Makes `(*p)++` of `*p++` into `*(p++)`, and `(a ? b : c) = d` of `a ? b : c = d` into `a ? b : (c = d)`. */
export function regroup(node: SyntaxNode): SyntaxNode {
  const left = node.children[0];
  if (left?.first !== node.first || left.children.length === 0) return node;
  const bindsTighter =
    (PREFIX.has(left.type) && POSTFIX.has(node.type)) ||
    (left.type === "conditional_expression" && node.type === "assignment_expression");
  if (!bindsTighter) return node;
  const operand = left.children.at(-1)!;
  const inner = regroup({
    ...node,
    field: operand.field,
    first: operand.first,
    children: node.children.with(0, operand),
  });
  return {
    ...left,
    field: node.field,
    last: node.last,
    hasError: node.hasError,
    children: left.children.with(-1, inner),
  };
}
