// What a name means where it stands.
import { groupBy } from "../../source/grouping";
import type { Declaration, Name, NameExpression, RecordDeclaration, VariableDeclaration } from "../../syntax/ir";
import { BOOL, typeKey, UNKNOWN_TYPE, type RecordType } from "../values/types";
import { numberValue, valueFrom, type Value } from "../values/value";
import { initialValue, variableType } from "./declarations";
import type { Machine } from "./machine";
import { dereference, fieldOf, memoryPlace, read, temporary, type Place } from "./places";
import { identityOf } from "./program";
import { bitOf, Scope, type Binding, type Declared } from "./scope";
import { onceEach } from "../../source/remembering";
import { START } from "./state";
import { bindTemplate, templateKey, templateValues } from "./templates";
import { namedType } from "./type-resolution";

export type Meaning = Binding | Declared | { readonly kind: "field" };

export const NO_QUALIFIERS: readonly string[] = [];

const membersOf = onceEach(({ members }: RecordDeclaration) => groupBy(members, ({ name }) => name));

/** Methods, static members and inner types, with their definitions outside the class. */
export function membersNamed(m: Machine, record: RecordType, name: string): Declared | undefined {
  if (!record.definition) return undefined;
  const { declaration, scope } = record.definition;
  const inside = membersOf(declaration).get(name);
  if (inside) {
    const outside = m.program.named(name).filter((other) => other.scope.at(-1) === declaration.name);
    return { kind: "declared", declarations: [...inside, ...outside], scope };
  }
  for (const base of record.bases) {
    const inherited = base.kind === "record" ? membersNamed(m, base, name) : undefined;
    if (inherited) return inherited;
  }
  return undefined;
}

/** Among the locals, and the members of the classes round the code. */
export function lookUpNearby(m: Machine, { text, templateArguments }: Name[number]): Meaning | undefined {
  const bit = bitOf(text);
  for (let scope: Scope | undefined = m.scope; scope; scope = scope.parent) {
    const binding = scope.own(text, bit);
    if (binding) return binding;
    if (!scope.record) continue;
    if (scope.record.fields.has(text)) return { kind: "field" };
    if (text === scope.record.name && !templateArguments) return { kind: "type", type: scope.record };
    const member = membersNamed(m, scope.record, text);
    if (member) return member;
  }
  return undefined;
}

export function lookUp(m: Machine, name: Name): Meaning | undefined {
  const last = name[name.length - 1]!;
  const { text } = last;
  if (name.length === 1) return lookUpNearby(m, last) ?? m.program.meaningOf(text, NO_QUALIFIERS, m.scope.namespace);

  const owner = namedType(m, name.slice(0, -1));
  if (owner?.kind === "record") return membersNamed(m, owner, text);
  const qualifiers = name.slice(0, -1).map((part) => part.text);
  const found = m.program.meaningOf(text, qualifiers.filter(Boolean), m.scope.namespace);
  // An enumerator may be named through its enum.
  return found ?? (owner?.kind === "number" ? lookUp(m, name.slice(-1)) : undefined);
}

export function scopeOf(declaration: Declaration, { scope }: Declared): Scope {
  return new Scope(scope, scope ? undefined : declaration.scope);
}

/** A constant keeps its first value, so it is worked out even where no code runs, as inside `sizeof`. */
function alive(m: Machine, initial: () => Value | undefined): Value | undefined {
  const { state } = m;
  if (state.isLive) return initial();
  m.state = state.copy(START);
  const value = initial();
  m.state = state;
  return value;
}

/** The one place of a variable that outlives calls. Its type and initialiser are read in the current scope. */
export function staticPlace(m: Machine, declaration: VariableDeclaration, instance = ""): Place {
  const key = `${identityOf(declaration)} ${instance}`;
  let place = m.globals.get(key);
  if (place) return place;
  // An initialiser may mention its own variable.
  m.globals.set(key, temporary(valueFrom(m.unknown)));
  const type = variableType(m, declaration);
  const initial = (): Value | undefined => initialValue(m, declaration, type);
  const constant =
    declaration.isConstant && (type.kind !== "array" || !declaration.space) ? alive(m, initial) : undefined;
  place = constant ? temporary(constant) : m.staticStorage(declaration, type, initial);
  m.globals.set(key, place);
  return place;
}

function globalPlace(m: Machine, meaning: Declared, variables: VariableDeclaration[], name: Name): Place {
  const declaration = variables.find(({ initialiser }) => initialiser) ?? variables.at(-1)!;
  const scope = scopeOf(declaration, meaning);
  const values = templateValues(m, name.at(-1)!.templateArguments);
  if (variables.some(({ specialisation }) => specialisation)) return temporary(valueFrom(m.unknown));
  bindTemplate(m, scope, declaration.templateParameters, values);
  return m.within(scope, () => staticPlace(m, declaration, `${meaning.scope?.record?.key} ${templateKey(values)}`));
}

function isConstant(declaration: Declaration): boolean {
  return declaration.kind !== "variable" || declaration.isConstant;
}

function isSameness({ text }: Name[number]): boolean {
  return text === "is_same" || text === "is_same_v";
}

/** `std::is_same_v<A, B>` and `std::is_same<A, B>::value`. */
function sameness(m: Machine, name: Name): Value | undefined {
  const trait = name.find(isSameness);
  if (!trait) return undefined;
  const [a, b] = templateValues(m, trait.templateArguments);
  if (a?.kind !== "type" || b?.kind !== "type" || a.type.kind === "foreign" || b.type.kind === "foreign")
    return undefined;
  return numberValue(BOOL, Number(typeKey(a.type) === typeKey(b.type)));
}

export function thisObject(m: Machine, { span }: Pick<NameExpression, "span">): Place | undefined {
  const self = m.scope.find("this");
  return self && self.kind !== "type" ? dereference(m, read(m, self), span) : undefined;
}

export function placeOfName(m: Machine, expression: NameExpression, meaning = lookUp(m, expression.name)): Place {
  if (meaning?.kind === "variable") return meaning;
  const { name, span } = expression;
  const { text, templateArguments } = name.at(-1)!;
  switch (meaning?.kind) {
    case undefined:
      m.outsideReads++;
      return temporary(sameness(m, name) ?? m.foreignName(text));
    case "temporary":
      return meaning;
    case "memory":
      return memoryPlace(meaning.pointer, meaning.type, span);
    case "type":
      return temporary(valueFrom(m.unknown));
    case "field":
      return fieldOf(m, thisObject(m, expression) ?? temporary(valueFrom(m.unknown)), text, span);
    case "declared": {
      const { declarations } = meaning;
      const only = declarations.length === 1 && !meaning.scope && !templateArguments ? declarations[0] : undefined;
      const known = only && m.globals.get(only);
      if (known?.kind !== "temporary" && !declarations.every(isConstant)) m.outsideReads++;
      if (known) return placeOfName(m, expression, known);
      const variables = declarations.filter((declaration) => declaration.kind === "variable");
      if (variables.length > 0) {
        const place = globalPlace(m, meaning, variables, name);
        if (only) m.globals.set(only, place);
        return placeOfName(m, expression, place);
      }
      return temporary({
        kind: "function",
        type: UNKNOWN_TYPE,
        name,
        templateArguments: templateValues(m, templateArguments),
      });
    }
  }
}
