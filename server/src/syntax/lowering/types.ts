// Names, types and declarators.
import type { Name, NamePart, TemplateArgument, TypeSyntax } from "../ir";
import { childAt, childOfType, type SyntaxNode } from "../tree";
import { QUALIFIERS, TYPE_WORDS } from "../words";
import { parseExpressions, type Context, type TokenRange } from "./context";
import { lowerExpression } from "./expressions";

export const UNKNOWN_TYPE: TypeSyntax = { kind: "unknown" };

function namedType(name: Name): TypeSyntax {
  return { kind: "named", name, isConst: false, isVolatile: false };
}

export function plainType(text: string): TypeSyntax {
  return namedType([{ text }]);
}

export function lowerName(context: Context, node: SyntaxNode): NamePart[] {
  const { draft } = context;
  switch (node.type) {
    case "qualified_identifier":
    case "dependent_name":
      return node.children.flatMap((part) => lowerName(context, part));
    case "template_type":
    case "template_function":
    case "template_method": {
      const name = childAt(node, "name");
      const list = childAt(node, "arguments")?.children ?? [];
      const templateArguments = list.map((argument) => lowerTypeOrValue(context, argument));
      return [{ text: (name && lowerName(context, name).at(-1)?.text) ?? "", templateArguments }];
    }
    case "destructor_name":
    case "operator_name":
      return [{ text: draft.texts.slice(node.first, node.last + 1).join("") }];
    case "operator_cast": {
      const parameters = draft.texts.indexOf("(", node.first);
      return [{ text: draft.texts.slice(node.first, parameters).join(" ") }];
    }
    default:
      return [{ text: draft.text(node.first) }];
  }
}

/** What stands in template arguments or in `sizeof`. A bare name becomes a type; `a[0]` and `f(x)` are values. */
export function lowerTypeOrValue(context: Context, node: SyntaxNode): TemplateArgument {
  if (node.type === "type_descriptor") {
    const reparsed = isValueInDisguise(context, node) ? parseExpressions(context, node)?.[0] : undefined;
    if (reparsed) return { kind: "value", value: lowerExpression(context, reparsed) };
    return { kind: "type", type: lowerTypeDescriptor(context, node) };
  }
  const value = lowerExpression(context, node);
  if (value.kind !== "name") return { kind: "value", value };
  return { kind: "type", type: namedType(value.name) };
}

function isValueInDisguise({ draft }: Context, node: SyntaxNode): boolean {
  const declarator = childAt(node, "declarator");
  if (!declarator || draft.spelt[node.first] !== "x" || draft.text(declarator.last) === "*") return false;
  return declarator.type === "abstract_function_declarator" || draft.text(declarator.last) === "]";
}

export function lowerTypeDescriptor(context: Context, node: SyntaxNode | undefined): TypeSyntax {
  return node ? applyDeclarator(context, lowerBaseType(context, node), childAt(node, "declarator")).type : UNKNOWN_TYPE;
}

export function qualifiersOf({ draft }: Context, owner: SyntaxNode): { isConst: boolean; isVolatile: boolean } {
  let isConst = false;
  let isVolatile = false;
  for (const child of owner.children) {
    if (child.field === "declarator") break;
    if (child.type !== "type_qualifier") continue;
    if (draft.text(child.first).includes("const")) isConst = true;
    else isVolatile = true;
  }
  return { isConst, isVolatile };
}

/** The type that a declaration starts with, before any `*` or `[]`. */
export function lowerBaseType(context: Context, owner: SyntaxNode): TypeSyntax {
  const node = childAt(owner, "type");
  const type = node ? lowerTypeSpecifier(context, node) : plainType("void");
  return type.kind === "named" ? { kind: "named", name: type.name, ...qualifiersOf(context, owner) } : type;
}

export function lowerTypeSpecifier(context: Context, node: SyntaxNode): TypeSyntax {
  switch (node.type) {
    case "primitive_type":
    case "type_identifier":
      return plainType(builtInTypeAt(context, node.first) ?? typeNameAt(context, node.first));
    case "qualified_identifier":
    case "template_type":
      return namedType(lowerName(context, node));
    case "struct_specifier":
    case "class_specifier":
    case "union_specifier":
    case "enum_specifier": {
      const name = childAt(node, "name");
      if (name) return namedType(lowerName(context, name));
      return node.type === "enum_specifier" ? plainType("int") : UNKNOWN_TYPE;
    }
    case "dependent_type":
      return node.children[0] ? lowerTypeSpecifier(context, node.children[0]) : UNKNOWN_TYPE;
    case "placeholder_type_specifier":
      return { kind: "auto" };
    case "decltype":
      return node.children[0] ? { kind: "decltype", of: lowerExpression(context, node.children[0]) } : UNKNOWN_TYPE;
    default:
      return UNKNOWN_TYPE;
  }
}

/** CUDA's vectors of `long` are as wide as the platform makes that. */
function typeNameAt({ draft, hasShortLong }: Context, index: number): string {
  return hasShortLong ? draft.text(index).replace(/^(u?)long([1-4])$/, "$1int$2") : draft.text(index);
}

/** The one spelling of the built-in type whose words start at `first`. */
export function builtInTypeAt({ draft, hasShortLong }: Context, first: number): string | undefined {
  if (!TYPE_WORDS.has(draft.text(first))) return undefined;
  const words: string[] = [];
  for (let index = first; TYPE_WORDS.has(draft.text(index)) || QUALIFIERS.has(draft.text(index)); index++) {
    words.push(draft.text(index));
  }
  const longs = words.includes("__int64") ? 2 : words.filter((word) => word === "long").length;
  if (words.includes("double")) return longs > 0 ? "long double" : "double";
  const other = words.find((word) => word === "void" || word === "bool" || word === "float");
  if (other) return other;
  const sign = words.includes("unsigned") ? "unsigned " : "";
  if (words.includes("char")) return words.includes("signed") ? "signed char" : `${sign}char`;
  return sign + (words.includes("short") ? "short" : (["int", hasShortLong ? "int" : "long"][longs] ?? "long long"));
}

export interface Declared {
  /** For a function, what it returns. */
  readonly type: TypeSyntax;
  readonly name?: SyntaxNode;
  /** Present where a function is declared. */
  readonly parameters?: SyntaxNode;
  /** Whether the declared thing is itself a constant pointer; undefined where the base type's `const` decides. */
  readonly isConstPointer?: boolean;
  readonly isPack: boolean;
}

/** Wraps a base type in the pointers, references and arrays of a declarator, from the outside in. */
export function applyDeclarator(context: Context, base: TypeSyntax, declarator: SyntaxNode | undefined): Declared {
  let type = base;
  let parameters: SyntaxNode | undefined;
  let isConstPointer: boolean | undefined;
  let isPack = false;
  let node = declarator;
  for (; node?.type.endsWith("_declarator") && node.type !== "structured_binding_declarator"; node = innerOf(node)) {
    const form = node.type.replace("abstract_", "");
    if (form === "variadic_declarator") isPack = true;
    if (form === "variadic_declarator" || form === "parenthesized_declarator" || form === "init_declarator") continue;
    if (parameters) type = UNKNOWN_TYPE;
    parameters = undefined;
    if (form === "function_declarator") {
      parameters = childAt(node, "parameters");
      const trailing = childOfType(node, "trailing_return_type");
      if (trailing) type = lowerTypeDescriptor(context, trailing.children[0]);
    } else if (form === "array_declarator") {
      const size = childAt(node, "size");
      type = size ? { kind: "array", of: type, length: lowerExpression(context, size) } : { kind: "array", of: type };
    } else {
      type = { kind: form === "reference_declarator" ? "reference" : "pointer", to: type };
      isConstPointer = qualifiersOf(context, node).isConst;
    }
  }
  if (parameters && !node) return { type: UNKNOWN_TYPE, isPack };
  return { type, name: node, parameters, isConstPointer, isPack };
}

const WRAPS_WITHOUT_FIELD = /reference|parenthesized|variadic/;

function innerOf(declarator: SyntaxNode): SyntaxNode | undefined {
  return WRAPS_WITHOUT_FIELD.test(declarator.type) ? declarator.children.at(-1) : childAt(declarator, "declarator");
}

/** The tokens of a name's last part, without its template arguments. */
export function lastIdentifierOf(name: SyntaxNode): TokenRange {
  const inner = childAt(name, "name");
  return inner ? lastIdentifierOf(inner) : name;
}
