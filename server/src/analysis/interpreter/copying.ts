// Copying and moving objects that have a destructor. A class's own way of doing that is not run, only allowed for.
import type { Declaration, TypeSyntax } from "../../syntax/ir";
import type { RecordType, Type } from "../values/types";
import { valueFrom, type Value } from "../values/value";
import type { Machine } from "./machine";
import { needsDestruction } from "./objects";
import { forget, read, type Place } from "./places";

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

/** The value for an object that is initialised or assigned from the place. */
export function copyOf(m: Machine, source: Place): Value {
  const value = read(m, source);
  if (!needsDestruction(m, value.type)) return value;
  const copying = copyingOf(value.type);
  // Both objects now hold the same pointers, and both destructors will see them.
  if (source.kind === "variable" && copying === BITWISE) return value;
  m.lose?.(value);
  if (source.kind !== "variable") return value;
  if (copying === CUSTOM) return valueFrom(m.unknown, value.type);
  forget(m, source);
  return value;
}
