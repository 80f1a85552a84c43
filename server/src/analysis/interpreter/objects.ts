// Constructors, destructors and braced lists.
import type { FunctionDeclaration, List, Span } from "../../syntax/ir";
import { DIM3, INT, type ForeignType, type RecordType, type Type } from "../values/types";
import {
  aggregateFrom,
  numberValue,
  valueFrom,
  ZEROS,
  type Aggregate,
  type Value,
  type VariablePlace,
} from "../values/value";
import { callDeclared, invoke } from "./calls";
import { convert, dim3From } from "./conversions";
import { copyOf } from "./copying";
import { evaluate, placeOf } from "./expressions";
import type { Machine } from "./machine";
import { membersNamed } from "./names";
import { assign, contentsOf, fieldOf, read, temporary, write, type Place } from "./places";
import { Scope, type Declared } from "./scope";
import { resolveType } from "./type-resolution";

/** The type of `{1, 2}` until it is known what it initialises. */
export const LIST: ForeignType = { kind: "foreign", name: "{}" };

function specialMember(m: Machine, type: Type, prefix: "" | "~"): Declared | undefined {
  if (type.kind !== "record" || !type.name) return undefined;
  const members = membersNamed(m, type, prefix + type.name);
  return members?.declarations.some(({ kind }) => kind === "function") ? members : undefined;
}

/** Calls a constructor, a destructor or an assignment operator. */
export function callSpecial(m: Machine, members: Declared, receiver: Place, args: readonly Place[], span: Span): void {
  callDeclared(m, members, { span, name: [{ text: "" }], args, argSpans: [], templateArguments: [], receiver });
}

export function hasConstructor(m: Machine, type: Type): boolean {
  return specialMember(m, type, "") !== undefined;
}

/** Whether `new` may put the type elsewhere than on the host's heap, such as in managed memory. */
export function hasOwnAllocator(type: Type): boolean {
  if (type.kind !== "record") return false;
  const members = type.definition?.declaration.members ?? [];
  return (
    members.some(({ name }) => /^operator\s*new/.test(name)) ||
    type.bases.some((base) => base.kind === "foreign" || (base !== type && hasOwnAllocator(base)))
  );
}

export function needsDestruction(m: Machine, type: Type): boolean {
  if (type.kind === "array") return needsDestruction(m, type.of);
  if (m.side !== "host" || type.kind !== "record" || !type.definition) return false;
  if (type.needsDestruction !== undefined) return type.needsDestruction;
  const inner = [...type.bases, ...[...type.fields.values()].map((field) => field.type)];
  const needsIt =
    specialMember(m, type, "~") !== undefined || inner.some((part) => part !== type && needsDestruction(m, part));
  if (type.isLaidOut) type.needsDestruction = needsIt;
  return needsIt;
}

function listOf(items: readonly (readonly [string, Value])[]): Aggregate {
  return aggregateFrom(ZEROS, LIST, "", new Map(items));
}

export function evaluateList(m: Machine, list: List): Value {
  const type = list.type && resolveType(m, list.type);
  if (type && hasConstructor(m, type))
    return newTemporary(
      m,
      type,
      list.items.map(({ value }) => placeOf(m, value)),
      list.span,
    );
  const value = listOf(list.items.map(({ field, value }, i) => [field ?? String(i), copyOf(m, placeOf(m, value))]));
  return type ? fromList(m, value, type) : value;
}

export function fromList(m: Machine, list: Aggregate, type: Type): Value {
  const items = [...list.parts];
  const first = items[0]?.[1];
  switch (type.kind) {
    case "number":
    case "pointer":
      return convert(m, first ?? numberValue(INT, 0), type);
    case "array":
      return aggregateFrom(ZEROS, type, "", new Map(items.map(([key, item]) => [key, convert(m, item, type.of)])));
    case "foreign": {
      // The inner braces of a `std::array` are those of the plain array that it holds.
      if (type.name === "array" && items.length === 1 && first?.kind === "aggregate" && first.type === LIST)
        return fromList(m, first, type);
      m.lose?.(list);
      const listed = aggregateFrom(m.unknown, type, "", new Map([...items, ["#size", numberValue(INT, items.length)]]));
      return m.side === "host" ? m.convertForeign!(listed, type) : listed;
    }
    case "record": {
      if (type === DIM3) return dim3From(m, [...list.parts.values()]);
      const names = [...type.fields.keys()];
      const parts = new Map<string, Value>();
      for (const [key, item] of items) {
        const name = names[Number(key)] ?? key;
        const field = type.fields.get(name);
        if (field) parts.set(name, convert(m, item, field.type));
      }
      const hasDefaults = type.definition?.declaration.members.some(
        (member) => member.kind === "variable" && member.initialiser,
      );
      if (!hasConstructor(m, type)) return aggregateFrom(hasDefaults ? m.unknown : ZEROS, type, "", parts);
      m.lose?.(list);
      return aggregateFrom(m.unknown, type);
    }
  }
}

/** Runs default member initialisers, and a constructor's own. The constructor's scope is the current one. */
export function initialiseMembers(
  m: Machine,
  object: Place,
  record: RecordType,
  span: Span,
  by?: FunctionDeclaration,
): void {
  const argumentsFor = (name: string): Place[] | undefined =>
    by?.initialisers.find((initialiser) => initialiser.name === name)?.args.map((arg) => placeOf(m, arg));
  if (object.kind !== "variable") return;
  const delegated = argumentsFor(record.name);
  if (delegated) return construct(m, { ...object, type: record }, delegated, span);
  for (const base of record.bases) {
    if (base.kind === "record") construct(m, { ...object, type: base }, argumentsFor(base.name) ?? [], span);
  }
  // A base class out of sight, such as a smart pointer, may keep what it is given.
  for (const { name } of by?.initialisers ?? [])
    if (!record.fields.has(name) && !record.bases.some((base) => base.kind === "record" && base.name === name))
      for (const arg of argumentsFor(name)!) m.lose?.(read(m, arg));
  for (const member of record.definition?.declaration.members ?? []) {
    if (member.kind !== "variable" || !record.fields.has(member.name)) continue;
    const field = fieldOf(m, object, member.name, span) as VariablePlace;
    const args = argumentsFor(member.name);
    if (member.type.kind === "reference" && args?.[0]?.kind === "variable") m.loseVariable?.(args[0].cell);
    if (!args && member.initialiser) assign(m, field, evaluate(m, member.initialiser));
    else if (args || field.type.kind === "record") construct(m, field, args ?? [], span);
  }
}

export function construct(m: Machine, place: VariablePlace, args: readonly Place[], span: Span): void {
  const { type } = place;
  const isCopy =
    args.length === 1 && args[0]!.type.kind === "record" && type.kind === "record" && args[0]!.type.key === type.key;
  const constructors = isCopy ? undefined : specialMember(m, type, "");
  if (constructors) return callSpecial(m, constructors, place, args, span);
  const values = args.map((arg) => copyOf(m, arg, isCopy ? type : undefined));
  if (isCopy) {
    write(m, place, values[0]!);
  } else if (type.kind === "foreign") {
    write(
      m,
      place,
      m.constructForeign?.(type, values, span) ?? (values.length === 1 ? values[0]! : valueFrom(m.unknown, type)),
    );
  } else if (type === DIM3 && values[0]?.type.kind === "record") {
    assign(m, place, values[0]);
  } else if (values.length > 0 || type === DIM3) {
    assign(m, place, listOf(values.map((value, i) => [String(i), value])));
  } else if (type.kind === "record" && type.definition) {
    m.within(new Scope(type.definition.scope), () => initialiseMembers(m, place, type, span));
  }
}

export function newTemporary(m: Machine, type: Type, args: readonly Place[], span: Span): Value {
  const place = m.newLocal("", type, valueFrom(args.length > 0 || hasConstructor(m, type) ? m.unknown : ZEROS, type));
  construct(m, place, args, span);
  const value = contentsOf(m, place);
  if (needsDestruction(m, type)) m.lose?.(value);
  return value;
}

export function destroy(m: Machine, place: Place, span: Span): void {
  const { type } = place;
  // The elements' destructors are not run, so what they would free is let go.
  if (type.kind === "array" && place.kind === "variable" && needsDestruction(m, type)) m.lose?.(contentsOf(m, place));
  if (type.kind !== "record" || !m.state.isLive || !needsDestruction(m, type)) return;
  const destructor = specialMember(m, type, "~");
  if (destructor) callSpecial(m, destructor, place, [], span);
  for (const member of type.definition!.declaration.members) {
    if (member.kind === "variable" && type.fields.has(member.name))
      destroy(m, fieldOf(m, place, member.name, span), span);
  }
  for (const base of type.bases) destroy(m, { ...place, type: base }, span);
}

/** The override that a call of a base class's method reaches, if the base may have virtual functions. */
export function overrideOf(m: Machine, method: Declared, receiver: Place | undefined, name: string): Declared {
  const mayBeVirtual = method.scope?.record?.definition?.declaration.hasUnknownLayout;
  return (mayBeVirtual && receiver?.type.kind === "record" && membersNamed(m, receiver.type, name)) || method;
}

/** What an object's `operator T*()` gives. */
export function convertByOperator(m: Machine, object: Aggregate): Value | undefined {
  const definition = object.type.kind === "record" ? object.type.definition : undefined;
  const operator = definition?.declaration.members.find(
    (member): member is FunctionDeclaration => member.kind === "function" && /^operator\s*\w.*\*$/.test(member.name),
  );
  if (!operator?.body) return undefined;
  const call = { span: operator.span, args: [], receiver: temporary(object) };
  const result = read(m, invoke(m, operator, new Scope(definition!.scope), call));
  return result.kind === "aggregate" ? undefined : result;
}
