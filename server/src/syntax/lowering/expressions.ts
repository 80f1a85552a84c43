import { readCharacter, readNumber } from "../../source/literal";
import type { ArithmeticOperator, BinaryOperator, Expression, List, Span, TypeSyntax, Unary } from "../ir";
import { childAt, childOfType, type SyntaxNode } from "../tree";
import { CAST_WORDS, WORD_OPERATORS } from "../words";
import { spanOf, unknownExpression, type Context } from "./context";
import { lowerLambda } from "./functions";
import {
  builtInTypeAt,
  lowerBaseType,
  lowerName,
  lowerTypeDescriptor,
  lowerTypeOrValue,
  lowerTypeSpecifier,
  plainType,
} from "./types";

const BINARY_OPERATORS = new Set("+ - * / % << >> & | ^ < <= > >= == != && || ,".split(" "));
const UNARY_OPERATORS = new Set("- + ! ~ * &".split(" "));

export function lowerExpression(context: Context, node: SyntaxNode): Expression {
  if (node.hasError) context.damage.push(node);
  return (node.hasError ? undefined : lowerKnown(context, node)) ?? unknownExpression(context, node);
}

export function lowerAll(context: Context, list: SyntaxNode | undefined): Expression[] {
  const items = list?.children ?? [];
  return items
    .filter((item, index) => !isPhantom(item, items[index + 1]))
    .map((item) => lowerExpression(context, item));
}

/** The `1` that spelling put before a name to make it a value. */
function isPhantom(node: SyntaxNode, next: SyntaxNode | undefined): boolean {
  return node.first === next?.first;
}

function lowerKnown(context: Context, node: SyntaxNode): Expression | undefined {
  const { draft } = context;
  const span = spanOf(context, node);
  const [first, second, third] = node.children;
  switch (node.type) {
    case "identifier":
    case "qualified_identifier":
    case "template_function":
    case "this":
      return { kind: "name", span, name: lowerName(context, node) };
    case "number_literal":
      return lowerLiteral(context, node);
    case "parenthesized_expression":
      return first?.type === "compound_statement" ? undefined : first && lowerExpression(context, first);
    case "binary_expression":
    case "comma_expression":
      return first && second && lowerBinary(context, span, first, second);
    case "assignment_expression":
      return first && second && lowerAssignment(context, span, first, second);
    case "unary_expression":
    case "pointer_expression": {
      const operator = operatorAt(context, node.first) as Unary["operator"];
      if (!UNARY_OPERATORS.has(operator)) return undefined;
      return first && { kind: "unary", span, operator, operand: lowerExpression(context, first) };
    }
    case "update_expression":
      return first && lowerUpdate(context, node, first);
    case "conditional_expression": {
      if (!first || !second || !third) return undefined;
      const [condition, then, otherwise] = lowerAll(context, node) as [Expression, Expression, Expression];
      return { kind: "conditional", span, condition, then, otherwise };
    }
    case "call_expression":
      return first && lowerCall(context, node, first);
    case "subscript_expression": {
      const [index, ...others] = lowerAll(context, second);
      if (!first || !index || others.length > 0) return undefined;
      return { kind: "index", span, base: lowerExpression(context, first), index };
    }
    case "field_expression": {
      const member = second && lowerName(context, second).at(-1);
      if (!first || !member) return undefined;
      const isArrow = operatorAfter(context, first) === "->";
      return { kind: "member", span, base: lowerExpression(context, first), member, isArrow };
    }
    case "cast_expression":
      return (
        second && {
          kind: "cast",
          span,
          type: lowerTypeDescriptor(context, first),
          operand: lowerExpression(context, second),
        }
      );
    case "sizeof_expression":
      if (!first || draft.text(node.first) !== "sizeof" || draft.text(node.first + 1) === "...") return undefined;
      return { kind: "sizeof", span, of: lowerTypeOrValue(context, first) };
    case "new_expression":
      return lowerNew(context, node);
    case "delete_expression":
      return first && { kind: "delete", span, operand: lowerExpression(context, first) };
    case "parameter_pack_expansion": {
      const pattern = childAt(node, "pattern");
      return pattern && { kind: "expansion", span: spanOf(context, node), operand: lowerExpression(context, pattern) };
    }
    case "initializer_list":
      return { kind: "list", span, items: lowerItems(context, node) };
    case "compound_literal_expression":
      return first && second && lowerTypedList(context, span, first, second);
    case "lambda_expression":
      return { kind: "lambda", span, function: lowerLambda(context, node) };
    default:
      return undefined;
  }
}

function operatorAt({ draft }: Context, index: number): string {
  const text = draft.text(index);
  return WORD_OPERATORS.get(text) ?? text;
}

function operatorAfter(context: Context, operand: SyntaxNode): string {
  let index = operand.last + 1;
  while (context.draft.spelt[index] === "") index++;
  return operatorAt(context, index);
}

/** Every literal is spelt as a number, and so is a placeholder for tokens that the parser was not shown. */
function lowerLiteral(context: Context, node: SyntaxNode): Expression | undefined {
  const { draft } = context;
  const { kind, text } = draft.tokens[node.first]!;
  const span = spanOf(context, node);
  if (text === "{") return unknownExpression(context, { first: node.first, last: draft.partnerOf(node.first) });
  if (kind === "string") return { kind: "string", span, text: text.slice(1, -1) };
  if (text === "nullptr" || text === "NULL") return { kind: "null", span };
  if (text === "true" || text === "false")
    return { kind: "number", span, value: Number(text === "true"), type: "bool" };
  if (text === "__LINE__")
    return { kind: "cast", span, type: plainType("int"), operand: { kind: "unknown", span, names: [] } };
  const literal = kind === "character" ? readCharacter(text) : readNumber(text, context.hasShortLong);
  return literal && { kind: "number", span, value: Number(literal.value), type: literal.type };
}

function lowerBinary(context: Context, span: Span, left: SyntaxNode, right: SyntaxNode): Expression | undefined {
  if (isPhantom(left, right)) return lowerExpression(context, right);
  const operator = operatorAfter(context, left);
  if (!BINARY_OPERATORS.has(operator)) return undefined;
  return {
    kind: "binary",
    span,
    operator: operator as BinaryOperator,
    left: lowerExpression(context, left),
    right: lowerExpression(context, right),
  };
}

function lowerAssignment(context: Context, span: Span, left: SyntaxNode, right: SyntaxNode): Expression {
  const operator = operatorAfter(context, left).slice(0, -1) as ArithmeticOperator | "";
  const target = lowerExpression(context, left);
  const value = lowerExpression(context, right);
  return operator === "" ? { kind: "assign", span, target, value } : { kind: "assign", span, operator, target, value };
}

function lowerUpdate(context: Context, node: SyntaxNode, operand: SyntaxNode): Expression {
  const isPrefix = node.first < operand.first;
  const operator = context.draft.text(isPrefix ? node.first : node.last) as "++" | "--";
  return { kind: "update", span: spanOf(context, node), operator, isPrefix, target: lowerExpression(context, operand) };
}

function lowerCall(context: Context, node: SyntaxNode, calleeNode: SyntaxNode): Expression | undefined {
  const span = spanOf(context, node);
  const args = lowerAll(context, childAt(node, "arguments"));
  const builtIn = builtInTypeAt(context, calleeNode.first);
  if (builtIn && calleeNode.type === "primitive_type") return castTo(plainType(builtIn), args, span);
  const callee = lowerExpression(context, calleeNode);
  const configuration = childOfType(node, "kernel_call_syntax");
  if (configuration) return { kind: "launch", span, callee, configuration: lowerAll(context, configuration), args };
  const name = callee.kind === "name" ? callee.name[0] : undefined;
  if (name && CAST_WORDS.has(name.text) && calleeNode.type === "template_function") {
    const target = childAt(calleeNode, "arguments")?.children[0];
    const lowered = name.templateArguments?.[0];
    return castTo(lowered?.kind === "type" ? lowered.type : lowerTypeDescriptor(context, target), args, span);
  }
  return { kind: "call", span, callee, args };
}

/** `float()` is a zero. */
function castTo(type: TypeSyntax, operands: readonly Expression[], span: Span): Expression | undefined {
  if (operands.length > 1) return undefined;
  return { kind: "cast", span, type, operand: operands[0] ?? { kind: "number", span, value: 0, type: "int" } };
}

function lowerItems(context: Context, list: SyntaxNode): List["items"] {
  return list.children.map((item) => {
    const value = item.type === "initializer_pair" ? childAt(item, "value") : undefined;
    if (!value) return { value: lowerExpression(context, item) };
    const isPlainField = item.children.length === 2 && item.children[0]!.type === "field_designator";
    if (!isPlainField) return { value: unknownExpression(context, item) };
    return { field: context.draft.text(item.first + 1), value: lowerExpression(context, value) };
  });
}

function lowerTypedList(context: Context, span: Span, typeNode: SyntaxNode, list: SyntaxNode): Expression | undefined {
  if (context.draft.text(typeNode.first) === "{") return { kind: "list", span, items: lowerItems(context, list) };
  const isDescriptor = typeNode.type === "type_descriptor";
  const type = isDescriptor ? lowerTypeDescriptor(context, typeNode) : lowerTypeSpecifier(context, typeNode);
  if (typeNode.type === "primitive_type") return castTo(type, lowerAll(context, list), span);
  return { kind: "list", span, type, items: lowerItems(context, list) };
}

function lowerNew(context: Context, node: SyntaxNode): Expression | undefined {
  const { draft } = context;
  const typeNode = childAt(node, "type");
  if (!typeNode) return undefined;
  let type = lowerBaseType(context, node);
  for (let index = typeNode.last + 1; index < draft.next(typeNode.last); index++) {
    if (draft.text(index) === "*") type = { kind: "pointer", to: type };
  }
  const lengths: Expression[] = [];
  for (let level = childAt(node, "declarator"); level; level = childOfType(level, "new_declarator")) {
    const length = childAt(level, "length");
    if (length) lengths.push(lowerExpression(context, length));
  }
  for (const length of lengths.slice(1).reverse()) type = { kind: "array", of: type, length };
  return {
    kind: "new",
    span: spanOf(context, node),
    type,
    count: lengths[0],
    args: lowerAll(context, childAt(node, "arguments")),
    placement: lowerAll(context, childAt(node, "placement")),
  };
}
