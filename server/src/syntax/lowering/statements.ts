import type { Assembly, Block, Expression, Statement, Switch, VariableDeclaration } from "../ir";
import { childAt, childOfType, type SyntaxNode } from "../tree";
import { ASSEMBLY_WORDS, STATEMENT_WORDS } from "../words";
import { namesIn, spanOf, unknownExpression, withSpecifiers, type Context, type TokenRange } from "./context";
import { LOCAL, lowerDeclaration } from "./declarations";
import { lowerExpression } from "./expressions";

const DECLARATIONS = new Set([
  "declaration",
  "type_definition",
  "alias_declaration",
  "struct_specifier",
  "class_specifier",
  "union_specifier",
  "enum_specifier",
]);

export function lowerBlock(context: Context, node: SyntaxNode): Block {
  return { kind: "block", span: spanOf(context, node), statements: lowerSequence(context, node.children) };
}

function lowerSequence(context: Context, nodes: readonly SyntaxNode[]): Statement[] {
  const statements: Statement[] = [];
  for (let node of nodes) {
    while (node.type === "labeled_statement" && node.children[1]) {
      const span = spanOf(context, { first: node.first, last: node.first + 1 });
      statements.push({ kind: "label", span, label: context.draft.text(node.first) });
      node = node.children[1];
    }
    statements.push(lowerStatement(context, node));
  }
  return statements;
}

function unreadable(context: Context, range: TokenRange): Statement {
  context.damage.push(range);
  return { kind: "unreadable", span: spanOf(context, range), names: namesIn(context, range) };
}

function lowerStatement(context: Context, node: SyntaxNode): Statement {
  return lowerKnown(context, node) ?? unreadable(context, node);
}

function lowerKnown(context: Context, node: SyntaxNode): Statement | undefined {
  const span = spanOf(context, node);
  const [first] = node.children;
  const isCompound = node.type === "compound_statement" || (childAt(node, "body") ?? childAt(node, "consequence"));
  if (node.hasError && (!isCompound || (node.type !== "compound_statement" && childOfType(node, "ERROR"))))
    return undefined;
  // The grammar takes a keyword that is out of place, such as an `else` with no `if`, for a name.
  const startsWithName = node.type === "declaration" || node.type === "expression_statement";
  if (startsWithName && STATEMENT_WORDS.has(context.draft.text(node.first))) return undefined;
  if (DECLARATIONS.has(node.type)) {
    const declarations = lowerDeclaration(context, node, LOCAL);
    return { kind: "declare", span: spanOf(context, withSpecifiers(context, node)), declarations };
  }
  switch (node.type) {
    case "compound_statement":
      return lowerBlock(context, node);
    case "expression_statement":
      if (!first) return { kind: "block", span, statements: [] };
      if (ASSEMBLY_WORDS.has(context.draft.text(node.first))) return lowerAssembly(context, node, first);
      return { kind: "expression", span, expression: lowerExpression(context, first) };
    case "qualified_identifier":
      return { kind: "expression", span, expression: lowerExpression(context, node) };
    case "if_statement":
      return lowerIf(context, node);
    case "for_statement":
    case "while_statement":
    case "do_statement":
      return lowerLoop(context, node);
    case "for_range_loop":
      return lowerRangeLoop(context, node);
    case "switch_statement":
      return lowerSwitch(context, node);
    case "return_statement":
      return first ? { kind: "return", span, value: lowerExpression(context, first) } : { kind: "return", span };
    case "break_statement":
      return { kind: "break", span };
    case "continue_statement":
      return { kind: "continue", span };
    case "throw_statement":
      return { kind: "throw", span };
    case "goto_statement": {
      const last = context.unreadable.get(node.first);
      if (last !== undefined) return unreadable(context, { first: node.first, last });
      return { kind: "goto", span, label: context.draft.text(node.first + 1) };
    }
    case "try_statement": {
      const body = childAt(node, "body");
      const handlers = node.children.flatMap((clause) => childAt(clause, "body") ?? []);
      return (
        body && {
          kind: "try",
          span,
          body: lowerBlock(context, body),
          handlers: handlers.map((block) => lowerBlock(context, block)),
        }
      );
    }
    case "labeled_statement":
      return node.children[1] && { kind: "block", span, statements: lowerSequence(context, [node]) };
    case "case_statement":
      return { kind: "block", span, statements: lowerCase(context, node).statements };
    case "using_declaration":
    case "namespace_alias_definition":
      return { kind: "block", span, statements: [] };
    default:
      return undefined;
  }
}

/** The parentheses after `if`, `while` or `switch`. */
function lowerHeader(context: Context, statement: SyntaxNode): { init?: Statement; condition: Expression } {
  const clause = childAt(statement, "condition") ?? statement;
  const value = childAt(clause, "value");
  const isGarbled = clause.hasError || context.unreadable.has(clause.first);
  if (isGarbled) context.damage.push(clause);
  const isMacro = statement.type === "while_statement" && context.draft.text(statement.first) !== "while";
  if (!value || isGarbled || isMacro) return { condition: unknownExpression(context, clause) };

  const initNode = childAt(clause, "initializer")?.children[0];
  const init = initNode && lowerStatement(context, initNode);
  if (value.type !== "declaration") return { init, condition: lowerExpression(context, value) };
  const declare = lowerStatement(context, value);
  const variable = declare.kind === "declare" ? declare.declarations[0] : undefined;
  if (!variable || init) return { init, condition: unknownExpression(context, value) };
  return { init: declare, condition: { kind: "name", span: variable.nameSpan, name: [{ text: variable.name }] } };
}

function lowerIf(context: Context, node: SyntaxNode): Statement | undefined {
  const then = childAt(node, "consequence");
  const otherwise = childAt(node, "alternative")?.children[0];
  if (!then) return undefined;
  return {
    kind: "if",
    span: spanOf(context, node),
    ...lowerHeader(context, node),
    then: lowerStatement(context, then),
    otherwise: otherwise && lowerStatement(context, otherwise),
  };
}

function lowerLoop(context: Context, node: SyntaxNode): Statement | undefined {
  const span = spanOf(context, node);
  const bodyNode = childAt(node, "body");
  if (!bodyNode) return undefined;
  const body = lowerStatement(context, bodyNode);
  if (node.type === "while_statement") {
    const { init, condition } = lowerHeader(context, node);
    // A variable declared in the condition gets a new value on every round, which a loop's `init` does not say.
    const test = init ? unknownExpression(context, init.span) : condition;
    return { kind: "loop", span, init, condition: test, body, testsAfterBody: false };
  }
  const expressionAt = (field: string): Expression | undefined => {
    const child = childAt(node, field);
    return child && lowerExpression(context, child);
  };
  const initNode = childAt(node, "initializer");
  const initExpression = initNode?.type === "declaration" ? undefined : expressionAt("initializer");
  const init: Statement | undefined = initExpression
    ? { kind: "expression", span: initExpression.span, expression: initExpression }
    : initNode && lowerStatement(context, initNode);
  const testsAfterBody = node.type === "do_statement";
  return {
    kind: "loop",
    span,
    init,
    condition: expressionAt("condition"),
    step: expressionAt("update"),
    body,
    testsAfterBody,
  };
}

function lowerRangeLoop(context: Context, node: SyntaxNode): Statement | undefined {
  const [type, declarator, range, bodyNode] = ["type", "declarator", "right", "body"].map((field) =>
    childAt(node, field),
  );
  if (!type || !declarator || !range || !bodyNode) return undefined;
  const children = node.children.filter((child) => child.last <= declarator.last && child.field !== "initializer");
  const declaration = { ...node, type: "declaration", first: children[0]!.first, last: declarator.last, children };
  const variables = lowerDeclaration(context, declaration, LOCAL).filter(
    (each): each is VariableDeclaration => each.kind === "variable",
  );
  const span = spanOf(context, node);
  const loop = { kind: "range-loop", span, range: lowerExpression(context, range) } as const;
  const body = lowerStatement(context, bodyNode);
  const [variable] = variables;
  if (!variable) return undefined;
  if (!variable.initialiser) return { ...loop, variable, body };
  // A structured binding: the element has no name, and its parts are declared at the top of the body.
  const parts: Statement = { kind: "declare", span: variable.span, declarations: variables };
  return {
    ...loop,
    variable: { ...variable, name: "", initialiser: undefined },
    body: { kind: "block", span: body.span, statements: [parts, body] },
  };
}

type Case = Switch["cases"][number] & { statements: Statement[] };

function lowerSwitch(context: Context, node: SyntaxNode): Statement | undefined {
  const body = childAt(node, "body");
  if (!body) return undefined;
  const span = spanOf(context, node);
  const { init, condition } = lowerHeader(context, node);
  const prelude = init ? [init] : [];
  const cases: Case[] = [];
  for (const child of body.children) {
    if (child.type === "case_statement") cases.push(lowerCase(context, child));
    else (cases.at(-1)?.statements ?? prelude).push(...lowerSequence(context, [child]));
  }
  const lowered: Switch = { kind: "switch", span, value: condition, cases };
  return prelude.length === 0 ? lowered : { kind: "block", span, statements: [...prelude, lowered] };
}

function lowerCase(context: Context, node: SyntaxNode): Case {
  const value = childAt(node, "value");
  const statements = lowerSequence(context, node.children.slice(value ? 1 : 0));
  const [first, last] = value?.children ?? [];
  if (first && last && context.draft.text(first.last + 1) === "...")
    return { value: lowerExpression(context, first), last: lowerExpression(context, last), statements };
  return value ? { value: lowerExpression(context, value), statements } : { statements };
}

function lowerAssembly(context: Context, node: SyntaxNode, call: SyntaxNode): Assembly | undefined {
  const { draft } = context;
  const list = childAt(call, "arguments");
  if (!list) return undefined;
  let code = "";
  for (let index = list.first + 1; index < list.last && !draft.text(index).startsWith(":"); index++) {
    if (draft.tokens[index]!.kind === "string") code += contentsOf(draft.text(index));
  }
  const outputs: Expression[] = [];
  const inputs: Expression[] = [];
  for (const operand of list.children.slice(1)) {
    const isOutput = /[=+]/.test(draft.text(operand.first - 1));
    (isOutput ? outputs : inputs).push(lowerExpression(context, operand));
  }
  return { kind: "asm", span: spanOf(context, node), code, outputs, inputs };
}

function contentsOf(literal: string): string {
  const raw = /^\w*R"([^(]*)\(([^]*)\)\1"$/.exec(literal);
  if (raw) return raw[2]!;
  const escapes: Readonly<Record<string, string>> = { n: "\n", t: "\t" };
  return literal.slice(1, -1).replace(/\\([^])/g, (_, escaped: string) => escapes[escaped] ?? escaped);
}
