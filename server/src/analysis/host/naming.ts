// Buffers and free values take the name of the first variable that holds them, so that messages can speak of them.
import { outcomesOf, Term, variablesOf } from "../values/term";
import { VOID } from "../values/types";
import type { Aggregate, Cell, NumberValue, Value, VariablePlace } from "../values/value";
import { isBuffer, targetsOf, type Buffer } from "./buffers";
import type { Host } from "./host";

/** A number further than this from a free value is no longer that value under another name. */
const MAX_NAMED_DEPTH = 3;

function nameVariables({ scalar }: NumberValue, name: string, depth: number): void {
  if (!name || !(scalar instanceof Term) || scalar.depth > MAX_NAMED_DEPTH) return;
  for (const variable of variablesOf(scalar)) {
    // A caller's name is the better one for the value itself, but not for something computed from it.
    const isCallers = variable.namedAtDepth < Infinity && depth < variable.namedAtDepth;
    const isBetter = !variable.name || (isCallers && outcomesOf(scalar).includes(variable));
    if (isBetter && variable.freedom !== "count") Object.assign(variable, { name, namedAtDepth: depth });
  }
}

/** `a.rows`, `p->rows` or `pair[1]` for a part of a variable, and else the last name on the way. */
function nameOf(m: Host, { cell, steps, origin }: VariablePlace, last: string): string {
  const key = steps.length === 1 && /^\w+$/.test(cell.name) ? steps[0]!.key : undefined;
  if (key === last) return `${cell.name}${origin ? "->" : "."}${last}`;
  // The rounds of a loop share one name, so that they give one finding.
  return typeof key === "object" && typeof key.scalar === "number" && !m.round ? `${last}[${key.scalar}]` : last;
}

/** The variable or field itself: `rows`, for `a.rows` or `rows[1]`. */
export function lastPartOf(name: string): string {
  return name.replace(/^.*(\.|->)|\[\d+\]$/g, "");
}

/** The depth of the call that a local variable belongs to; for any other, the present one. */
function depthOf(m: Host, { slot }: Cell): number {
  let { frame } = m;
  while (frame && slot >= 0 && frame.stackBase > slot) frame = frame.caller;
  return frame?.depth ?? 0;
}

/** A helper's local name gives way to its caller's. */
function takesName(buffer: Buffer, depth: number): boolean {
  return !buffer.name || (buffer.allocation !== undefined && depth < buffer.namedAtDepth);
}

/** A struct that a helper has filled and returned. */
function nameFields(name: string, { parts }: Aggregate, depth: number): void {
  for (const [field, part] of parts) {
    const buffer = part.kind === "pointer" && isBuffer(part.memory) ? part.memory : undefined;
    if (buffer?.element === VOID && part.type.kind === "pointer") buffer.element = part.type.to;
    if (buffer?.allocation && takesName(buffer, depth))
      Object.assign(buffer, { name: `${name}.${field}`, namedAtDepth: depth });
  }
}

export function nameAfter(m: Host, place: VariablePlace, value: Value): void {
  if (value.kind === "number" && typeof value.scalar === "number") return;
  const { cell, steps } = place;
  const field = steps.findLast(({ key }) => typeof key === "string" && !key.startsWith("#"))?.key;
  const name = typeof field === "string" ? field : cell.name;
  if (value.kind === "number") return nameVariables(value, name, m.frame?.depth ?? 0);
  const depth = depthOf(m, cell);
  if (value.kind === "aggregate" && value.type.kind === "record" && name) nameFields(name, value, depth);
  for (const { buffer } of targetsOf(value)) {
    if (name && takesName(buffer, depth))
      Object.assign(buffer, { name: nameOf(m, place, name), namedAtDepth: cell.name ? depth : Infinity });
    const isGlobal = cell.initial !== undefined && m.program.variablesNamed(name).length > 0;
    const holder = field !== undefined || isGlobal ? name : undefined;
    const isInArray = steps.some(({ key }) => typeof key !== "string");
    if (buffer.allocation && (holder !== undefined || isInArray))
      m.emit({ kind: "hold", buffer, holder, isInArray }, buffer.allocation.span);
    if (buffer.element === VOID && value.type.kind === "pointer") buffer.element = value.type.to;
  }
}
