// Copying and moving objects that have a destructor. A class's own way of doing that is run, or else allowed for.
import type { Declaration, Span, TypeSyntax } from "../../syntax/ir";
import type { RecordType, Type } from "../values/types";
import { valueFrom, variablePlace, type Value } from "../values/value";
import type { Machine } from "./machine";
import { membersNamed } from "./names";
import { callSpecial, destroy, needsDestruction } from "./objects";
import { contentsOf, forget, read, type Place } from "./places";
import type { Declared } from "./scope";

/** Ways to be copied, from the least to the most that may happen to the original. */
const BITWISE = 0;
const CUSTOM = 1;
const MAY_MOVE = 2;

function copyingBy(member: Declaration, record: RecordType): number {
  if (member.kind !== "function" || (member.name !== record.name && member.name !== "operator=")) return BITWISE;
  const parameter: TypeSyntax | undefined = member.parameters[0]?.type;
  const other = parameter?.kind === "reference" ? parameter.to : parameter;
  if (other?.kind !== "named" || other.name.at(-1)!.text !== record.name) return BITWISE;
  return other.isConst ? CUSTOM : MAY_MOVE;
}

function copyingOf(type: Type, seen: Set<Type> = new Set()): number {
  if (type.kind === "foreign") return MAY_MOVE;
  if (type.kind === "array") return copyingOf(type.of, seen);
  if (type.kind !== "record" || !type.definition || seen.has(type)) return BITWISE;
  seen.add(type);
  const parts = [...type.bases, ...[...type.fields.values()].map((field) => field.type)];
  return Math.max(
    BITWISE,
    ...type.definition.declaration.members.map((member) => copyingBy(member, type)),
    ...parts.map((part) => copyingOf(part, seen)),
  );
}

export function isCopiedBitwise(type: Type): boolean {
  return copyingOf(type) === BITWISE;
}

const expiringPlaces = new WeakSet<Place>();

/** What `std::move` gives: the same place, marked. */
export function expiring(place: Place): Place {
  if (place.kind !== "variable" || place.type.kind !== "record") return place;
  const marked = variablePlace(place.cell, place.steps, place.type, place.isPunned, place.origin);
  expiringPlaces.add(marked);
  return marked;
}

/** The constructor or assignment that the class brings for this source, if its body is in sight. */
function ownOperation(m: Machine, source: Place, into: Type, kind: "construct" | "assign"): Declared | undefined {
  const { type } = source;
  if (type.kind !== "record" || into.kind !== "record" || into.key !== type.key || type.bases.length > 0)
    return undefined;
  const members = membersNamed(m, type, kind === "assign" ? "operator=" : type.name);
  const those = (way: number): Declaration[] =>
    members?.declarations.filter((each) => copyingBy(each, type) === way) ?? [];
  const [moves, copies] = [those(MAY_MOVE), those(CUSTOM)];
  // An assignment that takes its argument by value serves for both.
  const isByValue = moves.some((each) => each.kind === "function" && each.parameters[0]!.type.kind !== "reference");
  const isMoved = isByValue || source.kind === "temporary" || expiringPlaces.has(source);
  const declarations = isMoved && moves.length > 0 ? moves : copies;
  const hasBody = declarations.some((each) => each.kind === "function" && each.body);
  return hasBody ? { kind: "declared", declarations, scope: members!.scope } : undefined;
}

/**
 * The value for an object that is initialised or assigned from the place.
 * @param into The type of a new object that will be destroyed in sight, if that is what the value is for.
 */
export function copyOf(m: Machine, source: Place, into?: Type): Value {
  const value = read(m, source);
  if (!needsDestruction(m, value.type)) return value;
  // It is converted, not copied.
  if (source.kind === "variable" && (into?.kind === "pointer" || into?.kind === "number")) return value;
  const constructor = into && source.kind === "variable" ? ownOperation(m, source, into, "construct") : undefined;
  if (constructor) {
    const copy = m.newLocal("", source.type, valueFrom(m.unknown, source.type));
    callSpecial(m, constructor, copy, [source], constructor.declarations[0]!.span);
    return contentsOf(m, copy);
  }
  const copying = copyingOf(value.type);
  // Both objects now hold the same pointers, and both destructors will see them.
  if (source.kind === "variable" && copying === BITWISE) return value;
  m.lose?.(value);
  if (source.kind !== "variable") return value;
  if (copying === CUSTOM) return valueFrom(m.unknown, value.type);
  forget(m, source);
  return value;
}

/** Runs the class's own assignment operator, and says whether there was one to run. */
export function assignObject(m: Machine, target: Place, source: Place, span: Span): boolean {
  const canRun = target.kind === "variable" && source.kind !== "memory" && needsDestruction(m, source.type);
  const operator = canRun ? ownOperation(m, source, target.type, "assign") : undefined;
  if (!operator) return false;
  if (source.kind !== "temporary") callSpecial(m, operator, target, [source], span);
  else {
    // The temporary may leave with what the target held.
    const held = expiring(m.newLocal("", source.type, source.value));
    callSpecial(m, operator, target, [held], span);
    destroy(m, held, span);
  }
  return true;
}
