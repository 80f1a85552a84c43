import type { FunctionDeclaration, Span, TypeSyntax, VariableDeclaration } from "../ir";
import { childAt, childOfType, type SyntaxNode } from "../tree";
import { spanOf, withSpecifiers, type Context } from "./context";
import { identify, LOCAL, lowerVariable, type Enclosure } from "./declarations";
import { lowerAll } from "./expressions";
import { attributeArgument, executionSpace, specifiersIn, statedBefore } from "./specifiers";
import { lowerBlock } from "./statements";
import { applyDeclarator, lowerBaseType, lowerName, lowerTypeDescriptor, UNKNOWN_TYPE, type Declared } from "./types";

export function lowerFunction(
  context: Context,
  node: SyntaxNode,
  declared: Declared,
  enclosure: Enclosure,
): FunctionDeclaration {
  const damageBefore = context.damage.length;
  const bodyNode = childAt(node, "body") ?? childOfType(node, "try_statement");
  const head = { first: withSpecifiers(context, node).first, last: bodyNode?.first ?? node.last };
  const specifiers = specifiersIn(context, head);
  const conversion = declared.parameters ? undefined : declared.name;
  const initialisers =
    childOfType(bodyNode?.type === "try_statement" ? bodyNode : node, "field_initializer_list")?.children ?? [];
  return {
    kind: "function",
    ...identify(context, node, declared.name, enclosure),
    space: executionSpace(specifiers) ?? "host",
    returns: conversion ? convertedType(context, conversion) : declared.type,
    ...lowerParameters(context, declared.parameters),
    isStatic: specifiers.has("static"),
    isConstexpr: specifiers.has("constexpr"),
    initialisers: initialisers.flatMap(({ children: [name, ...rest] }) =>
      name ? { name: lowerName(context, name).at(-1)?.text ?? "", args: lowerAll(context, rest.at(-1)) } : [],
    ),
    maxThreads: attributeArgument(context, specifiers, ["__launch_bounds__"]),
    stated: statedBefore(context, head),
    commandLine: attributeArgument(context, specifiers, ["__warpwise_arguments"]),
    // A function-try-block is a body of one statement.
    body:
      bodyNode &&
      lowerBlock(context, bodyNode.type === "try_statement" ? { ...bodyNode, children: [bodyNode] } : bodyNode),
    isDamaged: node.hasError || context.isCut || context.damage.length > damageBefore,
    damagedAt: firstDamage(context, node, damageBefore),
  };
}

function firstDamage(context: Context, node: SyntaxNode, damageBefore: number): Span | undefined {
  let garbled = node.hasError ? node : undefined;
  for (let inner = garbled; inner; inner = inner.children.find(({ hasError }) => hasError)) garbled = inner;
  const piece = context.damage[damageBefore];
  const first = piece && garbled ? (garbled.last < piece.first ? garbled : piece) : (piece ?? garbled);
  return first && spanOf(context, first);
}

/** The `T*` of `operator T*()`. */
function convertedType(context: Context, name: SyntaxNode): TypeSyntax {
  const inner = childAt(name, "name");
  if (inner) return convertedType(context, inner);
  let type = lowerBaseType(context, name);
  for (let node = childAt(name, "declarator"); node && !node.type.includes("function"); node = node.children.at(-1)) {
    type = { kind: node.type.includes("reference") ? "reference" : "pointer", to: type };
  }
  return type;
}

/** A lambda with no `__host__` or `__device__` runs wherever it is written. */
export function lowerLambda(context: Context, node: SyntaxNode): FunctionDeclaration {
  const damageBefore = context.damage.length;
  const declarator = childAt(node, "declarator");
  const bodyNode = childAt(node, "body");
  const trailing = childOfType(declarator, "trailing_return_type");
  const specifiers = specifiersIn(context, { first: node.first, last: bodyNode?.first ?? node.last });
  return {
    kind: "function",
    ...identify(context, node, undefined, LOCAL),
    space: executionSpace(specifiers) ?? "host-device",
    returns: trailing ? lowerTypeDescriptor(context, trailing.children[0]) : { kind: "auto" },
    ...lowerParameters(context, childAt(declarator, "parameters")),
    isStatic: false,
    isConstexpr: false,
    initialisers: [],
    body: bodyNode && lowerBlock(context, bodyNode),
    isDamaged: context.damage.length > damageBefore,
  };
}

function lowerParameters(
  context: Context,
  list: SyntaxNode | undefined,
): Pick<FunctionDeclaration, "parameters" | "isVariadic" | "pack"> {
  const { draft } = context;
  const parameters: VariableDeclaration[] = [];
  if (!list || (draft.text(list.first + 1) === "void" && list.last === list.first + 2)) {
    return { parameters, isVariadic: false };
  }
  let isVariadic = draft.text(list.last - 1) === "...";
  let pack: string | undefined;
  for (const node of list.children) {
    if (node.type === "variadic_parameter_declaration") [isVariadic, pack] = [true, draft.text(node.last)];
    else if (node.type.endsWith("parameter_declaration")) {
      const written = applyDeclarator(context, lowerBaseType(context, node), childAt(node, "declarator"));
      const declared = written.parameters ? { ...written, type: UNKNOWN_TYPE } : written;
      const value = childAt(node, "default_value");
      parameters.push(lowerVariable(context, { node, declared, specifiers: new Map(), value }, LOCAL));
    }
  }
  return { parameters, isVariadic, pack };
}
