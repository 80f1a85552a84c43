// Buffers and free values take the name of the first variable that holds them, so that messages can speak of them.
import { Term, variablesOf } from "../values/term";
import { VOID } from "../values/types";
import type { NumberValue, Value, VariablePlace } from "../values/value";
import { targetsOf } from "./buffers";
import type { HostMachine } from "./machine";

/** A number further than this from a free value is no longer that value under another name. */
const MAX_NAMED_DEPTH = 3;

function nameVariables({ scalar }: NumberValue, name: string, depth: number): void {
  if (!name || !(scalar instanceof Term) || scalar.depth > MAX_NAMED_DEPTH) return;
  for (const variable of variablesOf(scalar)) {
    const isBetter = !variable.name || (variable.namedAtDepth < Infinity && depth < variable.namedAtDepth);
    if (isBetter && variable.freedom !== "count") Object.assign(variable, { name, namedAtDepth: depth });
  }
}

export function nameAfter(m: HostMachine, { cell, steps }: VariablePlace, value: Value): void {
  const field = steps.findLast(({ key }) => typeof key === "string" && !key.startsWith("#"))?.key;
  const name = typeof field === "string" ? field : cell.name;
  const depth = m.frame?.depth ?? 0;
  if (value.kind === "number") return nameVariables(value, name, depth);
  for (const { buffer } of targetsOf(value)) {
    // A helper's local name gives way to its caller's.
    const isFromHelper = (buffer.allocation?.frame?.depth ?? 0) > depth;
    if (!buffer.name || (name && isFromHelper)) buffer.name = name;
    const isGlobal = cell.initial !== undefined && m.program.variablesNamed(name).length > 0;
    if (field !== undefined || isGlobal) buffer.holders.add(name);
    buffer.isInArray ||= steps.some(({ key }) => typeof key !== "string");
    if (buffer.element === VOID && value.type.kind === "pointer") buffer.element = value.type.to;
  }
}
