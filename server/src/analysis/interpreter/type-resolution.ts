// From a type as written to its size and layout.
import type { AliasDeclaration, Expression, Name, RecordDeclaration, TypeSyntax } from "../../syntax/ir";
import { constantOf } from "../values/scalar";
import {
  alignmentOf,
  BUILT_IN_TYPES,
  pointerTo,
  sizeOf,
  UNKNOWN_TYPE,
  type RecordType,
  type Type,
} from "../values/types";
import { asNumber } from "./conversions";
import { evaluate, typeOfExpression } from "./expressions";
import type { Machine } from "./machine";
import { lookUp, scopeOf } from "./names";
import { identityOf } from "./program";
import { Scope, type Declared, type TemplateValue } from "./scope";
import { bindTemplate, matchesSpecialisation, templateKey, templateValues } from "./templates";

/** No program can give these names another meaning. */
const KEYWORD_TYPES: ReadonlySet<string> = new Set(["void", "bool", "char", "int", "unsigned int", "float", "double"]);
const MAX_NESTING = 40;
let nesting = 0;

export function constantValue(m: Machine, expression: Expression | undefined): number {
  return (expression && constantOf(asNumber(m, evaluate(m, expression)).scalar)) ?? NaN;
}

export function isVolatile(syntax: TypeSyntax): boolean {
  return syntax.kind === "array" ? isVolatile(syntax.of) : syntax.kind === "named" && syntax.isVolatile;
}

export function resolveType(m: Machine, syntax: TypeSyntax): Type {
  switch (syntax.kind) {
    case "named":
      return namedType(m, syntax.name) ?? foreignType(m, syntax.name);
    case "pointer":
      return pointerTo(resolveType(m, syntax.to), isVolatile(syntax.to));
    case "reference":
      return resolveType(m, syntax.to);
    case "array":
      return { kind: "array", of: resolveType(m, syntax.of), length: constantValue(m, syntax.length) };
    case "record":
      return layOut(m, syntax.record, new Scope(m.scope), "");
    case "decltype":
      return typeOfExpression(m, syntax.of);
    case "auto":
    case "unknown":
      return UNKNOWN_TYPE;
  }
}

function foreignType(m: Machine, name: Name): Type {
  const { text, templateArguments } = name.at(-1)!;
  const { 0: first, 1: second, 2: third } = templateValues(m, templateArguments);
  if (text === "conditional_t" && first?.kind === "value" && second?.kind === "type" && third?.kind === "type") {
    const choice = constantOf(asNumber(m, first.value).scalar);
    if (choice !== undefined) return choice ? second.type : third.type;
  }
  const element = first?.kind === "type" ? first.type : undefined;
  return {
    kind: "foreign",
    name: text,
    element,
    length: second?.kind === "value" && second.value.kind === "number" ? constantOf(second.value.scalar) : undefined,
    qualifier: name.length > 1 ? name[name.length - 2]!.text : undefined,
    argumentCount: templateArguments?.length,
  };
}

/** Undefined if the name is not that of a type in sight. */
export function namedType(m: Machine, name: Name): Type | undefined {
  const { text, templateArguments } = name.at(-1)!;
  if (KEYWORD_TYPES.has(text)) return BUILT_IN_TYPES.get(text);
  m.tick(0.5);
  const meaning = lookUp(m, name);
  if (meaning?.kind === "type") return meaning.type;
  if (meaning?.kind !== "declared") return meaning ? undefined : BUILT_IN_TYPES.get(text);
  if (!templateArguments && m.plainTypes.has(meaning)) return m.plainTypes.get(meaning);
  // Half-typed code can define a type through itself.
  if (nesting > MAX_NESTING) return UNKNOWN_TYPE;
  nesting++;
  try {
    const type = declaredType(m, meaning, templateValues(m, templateArguments));
    const isPlain = !templateArguments && nesting === 1 && name.length === 1 && !meaning.scope;
    if (isPlain && meaning.declarations.every(({ scope }) => scope.length === 0)) m.plainTypes.set(meaning, type);
    return type;
  } finally {
    nesting--;
  }
}

function declaredType(m: Machine, meaning: Declared, given: readonly TemplateValue[]): Type | undefined {
  const records = meaning.declarations.filter((declaration) => declaration.kind === "record");
  if (records.length > 0) return instantiate(m, meaning, records, given);
  const alias = meaning.declarations.findLast(
    (declaration): declaration is AliasDeclaration => declaration.kind === "alias",
  );
  if (!alias) return undefined;
  const scope = scopeOf(alias, meaning);
  // In `using Tile = Tile_<Tile>`, the second Tile comes from a header that was not read.
  if (!alias.templateParameters && m.openAliases.has(alias)) return UNKNOWN_TYPE;
  m.openAliases.add(alias);
  bindTemplate(m, scope, alias.templateParameters, given);
  const type = m.within(scope, () => resolveType(m, alias.type));
  m.openAliases.delete(alias);
  return type === UNKNOWN_TYPE ? (BUILT_IN_TYPES.get(alias.name) ?? type) : type;
}

function instantiate(
  m: Machine,
  meaning: Declared,
  records: RecordDeclaration[],
  given: readonly TemplateValue[],
): Type {
  const primaries = records.filter(({ specialisation }) => !specialisation);
  const primary = primaries.find(({ members }) => members.length > 0) ?? primaries[0];
  const scope = scopeOf(primary ?? records[0]!, meaning);
  const values = primary ? bindTemplate(m, scope, primary.templateParameters, given) : given;
  const instance = `${meaning.scope?.record?.key ?? ""}<${templateKey(values)}>`;
  for (const record of records) {
    const own = scopeOf(record, meaning);
    if (record.specialisation && matchesSpecialisation(m, own, record, values)) return layOut(m, record, own, instance);
  }
  return primary ? layOut(m, primary, scope, instance) : UNKNOWN_TYPE;
}

export function layOut(m: Machine, declaration: RecordDeclaration, scope: Scope, instance: string): RecordType {
  const key = `${declaration.name}#${identityOf(declaration)}${instance}`;
  const known = m.records.get(key);
  if (known) return known;
  m.tick(declaration.members.length);
  const definition = { declaration, scope };
  const record: RecordType = {
    kind: "record",
    name: declaration.name,
    key,
    size: NaN,
    alignment: 1,
    fields: new Map(),
    bases: [],
    definition,
    isLaidOut: false,
    needsDestruction: undefined,
  };
  m.records.set(key, record);
  scope.record = record;

  let end = 0;
  const reserve = (type: Type): number => {
    const alignment = alignmentOf(type);
    const offset = declaration.isUnion ? 0 : Math.ceil(end / alignment) * alignment;
    record.alignment = Math.max(record.alignment, alignment);
    end = Math.max(end, offset + sizeOf(type));
    return offset;
  };
  const embed = (type: Type): void => {
    if (type.kind === "record" && type.fields.size === 0) return;
    const offset = reserve(type);
    if (type.kind !== "record") return;
    for (const [name, field] of type.fields) record.fields.set(name, { ...field, offset: offset + field.offset });
  };
  m.within(scope, () => {
    for (const base of declaration.bases) record.bases.push(resolveType(m, base));
    record.bases.forEach(embed);
    for (const member of declaration.members) {
      if (member.kind === "record" && !member.name) embed(layOut(m, member, new Scope(scope), instance));
      if (member.kind !== "variable" || member.isStatic) continue;
      const type = member.type.kind === "reference" ? UNKNOWN_TYPE : resolveType(m, member.type);
      if (member.name) record.fields.set(member.name, { type, offset: reserve(type) });
      else embed(type);
    }
    if (declaration.alignment) record.alignment = Math.max(record.alignment, constantValue(m, declaration.alignment));
  });
  const isKnown = !declaration.hasUnknownLayout && end > 0;
  record.size = isKnown ? Math.ceil(end / record.alignment) * record.alignment : NaN;
  record.isLaidOut = true;
  return record;
}
