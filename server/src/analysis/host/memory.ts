// The host's reads and writes through pointers. Numbers in memory are not followed; pointers and structs partly are.
import type { Loop, RangeLoop, Span, Statement } from "../../syntax/ir";
import { descendants } from "../../syntax/walk";
import { changesIn } from "../changes";
import { contentsOf, forget, type MemoryPlace, type Place } from "../interpreter/places";
import { onceEach } from "../../source/remembering";
import { namesIn, shapeOfLoop } from "../interpreter/shapes";
import { apply, constantOf } from "../values/scalar";
import { scalarKey } from "../values/term";
import { LONG, sizeOf, typeKey, VOID } from "../values/types";
import { valueFrom, type PointerValue, type Value, type VariablePlace } from "../values/value";
import { buffersIn, isBuffer, targetsOf } from "./buffers";
import type { Length, Occasion } from "./effects";
import type { Host } from "./host";
import { ELEMENTS, keepInTable } from "./tables";

/** The host itself reads or writes through the pointer. */
export function touch(
  m: Host,
  pointer: PointerValue,
  kind: "read" | "write",
  span: Span,
  bytes: Length = "unknown",
  stored?: Value,
): void {
  const buffer = pointer.memory;
  if (!isBuffer(buffer) || !m.state.isLive) return;
  if (kind === "write") buffer.reads = undefined;
  if (buffer.allocation?.allocator.waits) m.emit({ kind: "wait" }, span);
  m.emit(kind === "read" ? { kind, buffer, pointer, bytes } : { kind, buffer, pointer, bytes, stored }, span);
}

/** Something is given the pointer, and needs what it points to. */
export function use(m: Host, pointer: Value, span: Span, because?: Occasion["because"]): void {
  for (const target of targetsOf(pointer)) m.emit({ kind: "use", target }, span, because);
}

/** Whatever the value points to may be read or written unseen, from now on. */
export function expose(m: Host, value: Value, span: Span): void {
  if (value.kind !== "number")
    for (const buffer of buffersIn(value, (cell) => m.state.get(cell))) m.expose(buffer, span);
}

/** The names that only launches use which are the same in every round, so that the rounds that ran stand for all. */
const repeatedIn = onceEach((loop: Loop | RangeLoop): ReadonlySet<string> => {
  const { set, updated } = changesIn(loop);
  const statements = loop.body.kind === "block" ? loop.body.statements : [loop.body];
  const isRepeated = (statement: Statement): boolean =>
    statement.kind === "expression" &&
    statement.expression.kind === "launch" &&
    [...namesIn(statement)].every((name) => !set.has(name) && !updated.has(name));
  const others = statements.filter((each) => !isRepeated(each));
  const names = loop.kind === "loop" ? statements.filter(isRepeated).flatMap((each) => [...namesIn(each)]) : [];
  return new Set(names.filter((name) => !others.some((each) => namesIn(each).has(name))));
});

/** The objects whose methods are given something, as a container is that grows. */
const receiversIn = onceEach(
  (loop: Loop | RangeLoop) =>
    new Set(
      descendants(loop).flatMap((node) =>
        node.kind === "call" && node.callee.kind === "member" && node.args.length > 0
          ? [...namesIn(node.callee.base)]
          : [],
      ),
    ),
);

/** Rounds of the loop were left out, and may have done what its text allows. */
export function skipRounds(m: Host, loop: Loop | RangeLoop): void {
  const { set, updated, copied, hasUnknownCall } = changesIn(loop);
  const values: Value[] = [];
  for (const name of [...set, ...updated, ...copied, "this"]) {
    const place = repeatedIn(loop).has(name) ? undefined : m.scope.find(name);
    if (place?.kind === "temporary") values.push(place.value);
    if (place?.kind !== "variable") continue;
    const value = contentsOf(m, place);
    values.push(value);
    if (value.kind === "aggregate" && value.parts.has(ELEMENTS) && receiversIn(loop).has(name)) forget(m, place);
    if (place.cell.type.kind === "array") m.emit({ kind: "assign", cell: place.cell }, loop.span);
  }
  m.emit({ kind: "expose", buffers: buffersIn(values, (cell) => m.state.get(cell)), isLasting: false }, loop.span);
  const isOutside = (name: string): boolean => m.program.isFunction(name) || m.program.variablesNamed(name).length > 0;
  const entersFunctions = [...set, ...updated, ...(hasUnknownCall ? copied : [])].some(isOutside);
  m.emit({ kind: "skip", hasCall: shapeOfLoop(loop).hasCall, entersFunctions }, loop.span);
}

/** The host reads a variable. */
export function inspect(m: Host, { cell, steps, type, isPunned }: VariablePlace): void {
  const span = m.watched.get(cell);
  if (!span || m.sites.launches.length === 0) return;
  const offsets = steps.map((step) =>
    typeof step.key === "string" ? NaN : apply("*", LONG, step.key.scalar, sizeOf(step.type)),
  );
  const offset = offsets.reduce((sum, each) => apply("+", LONG, sum, each), 0);
  m.emit({ kind: "inspect", cell, offset, bytes: (!isPunned && sizeOf(type)) || "unknown" }, span);
}

/** Its old contents are gone, and any pointers among them live on in the copy. */
export function overwrite(m: Host, destination: Value, span: Span, bytes: Length = "unknown", source?: Value): void {
  if (destination.kind === "address") forget(m, destination.place);
  for (const target of targetsOf(destination)) {
    const { buffer } = target;
    buffer.reads = undefined;
    if (buffer.allocation) m.loseContents(buffer);
    buffer.cells?.forEach((place) => forget(m, place));
    m.emit({ kind: "overwrite", target, bytes, source }, span);
  }
}

export function load(m: Host, { pointer, type, span }: MemoryPlace): Value {
  const { memory, offset } = pointer;
  if (!isBuffer(memory)) return valueFrom(m.unknown, type);
  touch(m, pointer, "read", span, sizeOf(type) || "unknown");
  const key = `${scalarKey(offset)} ${typeKey(type)}`;
  let value = memory.reads?.get(key);
  if (!value) {
    const isCallers = memory.residence === "foreign" && constantOf(offset) !== undefined;
    value = valueFrom(isCallers ? m.parameters : m.unknown, type);
    // Two places that are not known need not be the same.
    if (!Number.isNaN(offset)) (memory.reads ??= new Map()).set(key, value);
  }
  if (value.kind === "pointer" && isBuffer(value.memory)) {
    value.memory.contents = memory.contents;
    value.memory.isCommandLine = memory.isCommandLine;
  } else if (value.kind !== "number" && m.state.isLive) m.loseContents(memory);
  return value;
}

export function store(m: Host, place: MemoryPlace, value: Value): void {
  if (!keepInTable(m, place, value)) m.lose(value);
  touch(m, place.pointer, "write", place.span, sizeOf(place.type) || "unknown", value);
}

/** Structs and pointers at a known place in host memory are followed like variables. */
export function followedPlace(m: Host, pointer: PointerValue, span: Span): Place | undefined {
  const { memory, offset, type } = pointer;
  const isFollowed =
    type.to !== VOID && type.to.kind !== "number" && type.to.kind !== "array" && constantOf(offset) !== undefined;
  if (
    !isFollowed ||
    !isBuffer(memory) ||
    memory.variable?.isSymbol ||
    (memory.residence !== "host" && memory.residence !== "foreign")
  )
    return undefined;
  if (memory.residence === "host" && (offset !== 0 || memory.allocation?.size?.scalar !== sizeOf(type.to)))
    return undefined;
  use(m, pointer, span);
  const key = `${offset as number} ${typeKey(type.to)}`;
  let place = memory.cells?.get(key);
  if (!place) {
    const value = valueFrom(memory.residence === "foreign" ? m.parameters : m.unknown, type.to, memory.name);
    if (value.kind === "pointer" && isBuffer(value.memory)) {
      value.memory.isCommandLine = memory.isCommandLine;
      value.memory.text = memory.words?.[(offset as number) / sizeOf(type.to)];
    }
    place = { ...m.newHeapCell(memory.name, type.to, value), origin: pointer };
    (memory.cells ??= new Map()).set(key, place);
  }
  return place;
}
