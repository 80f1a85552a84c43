// What a name means at a place, and what is declared of it.
import { lookUpIn } from "../../analysis/declarations";
import type { ProgramFacts } from "../../analysis/facts";
import { simpleName } from "../../analysis/interpreter/shapes";
import { BUILT_IN_TYPES } from "../../analysis/values/types";
import type { Span, TypeSyntax, VariableDeclaration } from "../../syntax/ir";
import { childrenOf, descendants, type IrNode } from "../../syntax/walk";
import { ancestorsOf } from "../support/code";

/** The variables that the node declares for its own scope. */
export function variablesOf(node: IrNode): VariableDeclaration[] {
  return childrenOf(node)
    .flatMap((child): readonly IrNode[] => (child.kind === "declare" ? child.declarations : [child]))
    .filter((child) => child.kind === "variable");
}

export function variableNamed(
  facts: ProgramFacts,
  name: string | undefined,
  at: Span,
): VariableDeclaration | undefined {
  if (name === undefined) return undefined;
  for (const node of ancestorsOf(facts, at).toReversed()) {
    const isVisible = ({ nameSpan }: VariableDeclaration): boolean =>
      node.kind === "record" || nameSpan.first <= at.first;
    const variable = variablesOf(node).findLast((each) => each.name === name && isVisible(each));
    if (variable) return variable;
  }
  const outer = lookUpIn(facts.unitOf(at))(name).filter((each) => each.kind === "variable");
  return outer.length === 1 ? outer[0] : undefined;
}

/** The variable that a node assigns or steps as a whole. */
export function assignedName(node: IrNode): string | undefined {
  return node.kind === "assign" || node.kind === "update" ? simpleName(node.target) : undefined;
}

export function isAssignedIn(owner: IrNode, names: ReadonlySet<string>): boolean {
  return descendants(owner).some((node) => names.has(assignedName(node) ?? ""));
}

/** What is left of a type without its pointers, references and arrays. */
export function elementOf(type: TypeSyntax): TypeSyntax {
  if (type.kind === "pointer" || type.kind === "reference") return elementOf(type.to);
  return type.kind === "array" ? elementOf(type.of) : type;
}

/** The name of a type that is one word, or built in. */
export function plainName(type: TypeSyntax | undefined): string | undefined {
  const isPlain = type?.kind === "named" && type.name.length === 1 && !type.name[0]!.templateArguments;
  return isPlain ? type.name[0]!.text : undefined;
}

/** Looks through `typedef` and `using`. */
export function withoutAliases(facts: ProgramFacts, type: TypeSyntax, depth = 0): TypeSyntax {
  const [alias, other] = lookUpIn(facts.unit)(plainName(type) ?? "");
  return alias?.kind === "alias" && !other && depth < 8 ? withoutAliases(facts, alias.type, depth + 1) : type;
}

export function isNumberType(facts: ProgramFacts, type: TypeSyntax): boolean {
  const name = plainName(withoutAliases(facts, type)) ?? "";
  return BUILT_IN_TYPES.get(name)?.kind === "number" && !/half|float16/.test(name);
}

/** A vector type, or a struct of data alone: it can be copied, and made with `{}`. */
export function isPlainData(facts: ProgramFacts, type: TypeSyntax, depth = 0): boolean {
  const actual = withoutAliases(facts, type);
  const name = plainName(actual) ?? "";
  if (actual.kind === "pointer" || BUILT_IN_TYPES.has(name)) return true;
  if (actual.kind === "array") return isPlainData(facts, actual.of, depth);
  const record = actual.kind === "record" ? actual.record : lookUpIn(facts.unit)(name)[0];
  return (
    record?.kind === "record" &&
    depth < 8 &&
    record.bases.length === 0 &&
    !record.hasUnknownLayout &&
    record.members.every((member) => member.kind === "variable" && isPlainData(facts, member.type, depth + 1))
  );
}
