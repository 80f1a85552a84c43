// Variables, aliases and templates; functions and records have their own files.
import type { Declaration, Span, TemplateArgument, TemplateParameter, TypeSyntax, VariableDeclaration } from "../ir";
import { childAt, childOfType, type SyntaxNode } from "../tree";
import { parseArguments, spanOf, unknownExpression, withSpecifiers, type Context, type TokenRange } from "./context";
import { lowerAll, lowerExpression } from "./expressions";
import { lowerFunction } from "./functions";
import { lowerEnum, lowerRecord } from "./records";
import { memorySpace, specifiersIn, type Specifiers } from "./specifiers";
import {
  applyDeclarator,
  lastIdentifierOf,
  lowerBaseType,
  lowerName,
  lowerTypeDescriptor,
  lowerTypeOrValue,
  lowerTypeSpecifier,
  qualifiersOf,
  type Declared,
} from "./types";

/** Where a declaration stands. */
export interface Enclosure {
  readonly scope: readonly string[];
  readonly isLocal: boolean;
  /** The `template <...>` that comes before it. */
  readonly template?: { readonly first: number; readonly parameters: readonly TemplateParameter[] };
}

export const LOCAL: Enclosure = { scope: [], isLocal: true };

/** What every kind of declaration has. */
export interface Identity {
  readonly span: Span;
  readonly name: string;
  readonly nameSpan: Span;
  readonly scope: readonly string[];
  readonly templateParameters?: readonly TemplateParameter[];
  readonly specialisation?: readonly TemplateArgument[];
}

export function identify(
  context: Context,
  range: TokenRange,
  nameNode: SyntaxNode | undefined,
  enclosure: Enclosure,
): Identity {
  const parts = nameNode ? lowerName(context, nameNode) : [];
  const own = parts.pop();
  const first = enclosure.template?.first ?? withSpecifiers(context, range).first;
  const nameRange = nameNode ? lastIdentifierOf(nameNode) : { first: range.first, last: range.first };
  return {
    span: spanOf(context, { first, last: range.last }),
    name: own?.text ?? "",
    nameSpan: spanOf(context, nameRange),
    scope: parts.length === 0 ? enclosure.scope : [...enclosure.scope, ...parts.map((part) => part.text)],
    templateParameters: enclosure.template?.parameters,
    specialisation: own?.templateArguments,
  };
}

export function lowerDeclaration(context: Context, node: SyntaxNode, enclosure: Enclosure): Declaration[] {
  switch (node.type) {
    case "template_declaration": {
      const list = childAt(node, "parameters")?.children ?? [];
      // A member template defined outside its class template has two headers.
      const parameters = [
        ...(enclosure.template?.parameters ?? []),
        ...list.map((each) => lowerTemplateParameter(context, each)),
      ];
      const template = { first: enclosure.template?.first ?? node.first, parameters };
      return node.children.slice(1).flatMap((child) => lowerDeclaration(context, child, { ...enclosure, template }));
    }
    case "friend_declaration":
      return [];
    case "function_definition":
    case "declaration":
    case "field_declaration":
    case "type_definition":
      return lowerDeclarators(context, node, enclosure);
    case "alias_declaration": {
      const type = lowerTypeDescriptor(context, childAt(node, "type"));
      return node.hasError
        ? []
        : [{ kind: "alias", ...identify(context, node, childAt(node, "name"), enclosure), type }];
    }
    default:
      return lowerDefinedType(context, node, enclosure)?.declarations ?? [];
  }
}

/** A struct, union or enum with a body, and what it brings into scope. */
function lowerDefinedType(
  context: Context,
  node: SyntaxNode | undefined,
  enclosure: Enclosure,
): { type: TypeSyntax; declarations: Declaration[] } | undefined {
  if (!node?.type.endsWith("_specifier") || !childAt(node, "body")) return undefined;
  if (node.type === "enum_specifier") {
    return { type: lowerTypeSpecifier(context, node), declarations: lowerEnum(context, node, enclosure) };
  }
  const record = lowerRecord(context, node, enclosure);
  return { type: { kind: "record", record }, declarations: record.name === "" ? [] : [record] };
}

function lowerDeclarators(context: Context, node: SyntaxNode, enclosure: Enclosure): Declaration[] {
  const defined = lowerDefinedType(context, childAt(node, "type"), enclosure);
  const base = defined?.type ?? lowerBaseType(context, node);
  const declarations = defined?.declarations ?? [];
  if (node.hasError && node.type !== "function_definition") return declarations;
  let specifiers: Specifiers | undefined;
  node.children.forEach((declarator, position) => {
    if (declarator.field !== "declarator") return;
    const declared = applyDeclarator(context, base, declarator);
    const head = { first: withSpecifiers(context, node).first, last: (declared.name ?? declarator).first };
    specifiers ??= specifiersIn(context, head);
    if (node.type === "type_definition") {
      const type = declared.parameters ? ({ kind: "unknown" } as const) : declared.type;
      declarations.push({ kind: "alias", ...identify(context, node, declared.name, enclosure), type });
      return;
    }
    const following = node.children[position + 1];
    const value = childAt(declarator, "value") ?? (following?.field.endsWith("value") ? following : undefined);
    const written = { node, declared, specifiers, value };
    const isFunction = declared.parameters !== undefined || isConversionOperator(declared.name);
    const args =
      declared.parameters && enclosure.isLocal ? parseArguments(context, declared.parameters.first) : undefined;
    if (isFunction && !args) declarations.push(lowerFunction(context, node, declared, enclosure));
    else if (declared.name?.type === "structured_binding_declarator") {
      declarations.push(...lowerBindings(context, written, declared.name, enclosure));
    } else {
      const variable = lowerVariable(context, written, enclosure);
      const constructorArguments = args?.map((argument) => lowerExpression(context, argument));
      declarations.push(constructorArguments ? { ...variable, constructorArguments } : variable);
    }
  });
  const isAnonymousMember = !specifiers && base.kind === "record" && base.record.name === "";
  if (!isAnonymousMember) return declarations;
  return [lowerVariable(context, { node, declared: { type: base, isPack: false }, specifiers: new Map() }, enclosure)];
}

function isConversionOperator(name: SyntaxNode | undefined): boolean {
  return name !== undefined && (name.type === "operator_cast" || isConversionOperator(childAt(name, "name")));
}

interface WrittenVariable {
  /** The whole declaration. */
  readonly node: SyntaxNode;
  readonly declared: Declared;
  readonly specifiers: Specifiers;
  readonly value?: SyntaxNode;
}

export function lowerVariable(context: Context, written: WrittenVariable, enclosure: Enclosure): VariableDeclaration {
  const { node, declared, specifiers, value } = written;
  const isCalled = value?.type === "argument_list";
  return {
    kind: "variable",
    ...identify(context, node, declared.name, enclosure),
    type: declared.type,
    space: memorySpace(specifiers),
    isStatic: specifiers.has("static"),
    isExtern: specifiers.has("extern"),
    isConstant: specifiers.has("constexpr") || (declared.isConstPointer ?? qualifiersOf(context, node).isConst),
    initialiser: value && !isCalled ? lowerExpression(context, value) : undefined,
    constructorArguments: isCalled ? lowerAll(context, value) : undefined,
  };
}

function lowerBindings(
  context: Context,
  written: WrittenVariable,
  names: SyntaxNode,
  enclosure: Enclosure,
): VariableDeclaration[] {
  const initialiser = unknownExpression(context, written.value ?? names);
  return names.children.map((name) => {
    const declared: Declared = { type: { kind: "auto" }, name, isPack: false };
    return { ...lowerVariable(context, { ...written, declared, value: undefined }, enclosure), initialiser };
  });
}

function lowerTemplateParameter(context: Context, node: SyntaxNode): TemplateParameter {
  if (node.type === "template_template_parameter_declaration" && node.children[1]) {
    return lowerTemplateParameter(context, node.children[1]);
  }
  const isPack = node.type.startsWith("variadic");
  if (node.type.includes("type_parameter")) {
    const fallbackNode = childAt(node, "default_type");
    const nameNode = childOfType(node, "type_identifier");
    const name = nameNode && nameNode !== fallbackNode ? context.draft.text(nameNode.first) : "";
    if (!fallbackNode) return { name, isPack };
    return { name, isPack, fallback: { kind: "type", type: lowerTypeSpecifier(context, fallbackNode) } };
  }
  const declared = applyDeclarator(context, lowerBaseType(context, node), childAt(node, "declarator"));
  const fallback = childAt(node, "default_value");
  return {
    name: declared.name ? context.draft.text(declared.name.first) : "",
    type: declared.type,
    fallback: fallback && lowerTypeOrValue(context, fallback),
    isPack,
  };
}
