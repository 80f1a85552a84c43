// Structs, classes, unions and enums.
import type { Declaration, Expression, RecordDeclaration, Span } from "../ir";
import { childAt, childOfType, type SyntaxNode } from "../tree";
import { looksLikeMacro, RECORD_WORDS, SPECIFIERS } from "../words";
import { withSpecifiers, type Context } from "./context";
import { identify, lowerDeclaration, type Enclosure } from "./declarations";
import { lowerExpression } from "./expressions";
import { attributeArgument, specifiersIn } from "./specifiers";
import { lowerTypeSpecifier, plainType } from "./types";

const ALIGNMENTS = ["__align__", "alignas", "__builtin_align__", "_Alignas", "aligned", "__aligned__", "align"];
const CHANGES_LAYOUT = new Set(["virtual", "packed", "__packed__"]);

export function lowerRecord(context: Context, node: SyntaxNode, enclosure: Enclosure): RecordDeclaration {
  const { draft } = context;
  const identity = identify(context, node, childAt(node, "name"), enclosure);
  const body = childAt(node, "body") ?? node;
  const inside: Enclosure = {
    scope: identity.name === "" ? identity.scope : [...identity.scope, identity.name],
    isLocal: false,
  };
  const own = specifiersIn(context, { first: withSpecifiers(context, node).first, last: draft.next(node.last) - 1 });
  const ofMembers = specifiersIn(context, { first: body.first + 1, last: body.last - 1 });
  const isUnknownMacro = (word: string): boolean =>
    looksLikeMacro(word) && !SPECIFIERS.has(word) && !word.startsWith("__");
  const bases = childOfType(node, "base_class_clause")?.children.filter((base) => base.type !== "access_specifier");
  return {
    kind: "record",
    ...identity,
    isUnion: node.type === "union_specifier",
    bases: bases?.map((base) => lowerTypeSpecifier(context, base)) ?? [],
    members: body.children.flatMap((member) => lowerDeclaration(context, member, inside)),
    alignment: attributeArgument(context, own, ALIGNMENTS),
    hasUnknownLayout:
      context.isPacked ||
      context.isCut ||
      body.children.some((member) => hidesLayout(context, member)) ||
      [...own.keys(), ...ofMembers.keys()].some((word) => CHANGES_LAYOUT.has(word) || isUnknownMacro(word)) ||
      ALIGNMENTS.some((word) => ofMembers.has(word)),
  };
}

function hidesLayout(context: Context, member: SyntaxNode): boolean {
  if (member.hasError) return member.type !== "function_definition";
  return context.unreadable.has(member.first) || childOfType(member, "bitfield_clause") !== undefined;
}

/** The enum's own name as an alias, then its enumerators as constants. */
export function lowerEnum(context: Context, node: SyntaxNode, enclosure: Enclosure): Declaration[] {
  const base = childAt(node, "base");
  const type = base ? lowerTypeSpecifier(context, base) : plainType("int");
  const identity = identify(context, node, childAt(node, "name"), enclosure);
  const declarations: Declaration[] = identity.name === "" ? [] : [{ kind: "alias", ...identity, type }];
  const isScoped = RECORD_WORDS.has(context.draft.text(node.first + 1)) && !enclosure.isLocal;
  const inside: Enclosure = {
    scope: isScoped ? [...identity.scope, identity.name] : enclosure.scope,
    isLocal: enclosure.isLocal,
  };
  let lastWritten: Expression | undefined;
  let distance = 0;
  for (const enumerator of childAt(node, "body")?.children ?? []) {
    if (enumerator.type !== "enumerator") break;
    const own = identify(context, enumerator, childAt(enumerator, "name"), inside);
    const value = childAt(enumerator, "value");
    if (value) [lastWritten, distance] = [lowerExpression(context, value), 0];
    const initialiser = plus(lastWritten, distance++, own.span);
    declarations.push({
      kind: "variable",
      ...own,
      type,
      isStatic: true,
      isExtern: false,
      isConstant: true,
      initialiser,
    });
  }
  return declarations;
}

/** Counting from the last written value keeps the expression shallow in a long enum. */
function plus(start: Expression | undefined, distance: number, span: Span): Expression {
  const right: Expression = { kind: "number", span, value: distance, type: "int" };
  if (!start) return right;
  return distance === 0 ? start : { kind: "binary", span, operator: "+", left: start, right };
}
