// Making streams and events, and capturing graphs.
import { Buffer } from "../host/buffers";
import type { Effect, Handle } from "../host/effects";
import type { Host } from "../host/host";
import { createdStreams, handleOf, streamOf } from "../host/streams";
import { callWith } from "../interpreter/calls";
import { constantOf } from "../values/scalar";
import { assign } from "../interpreter/places";
import { INT } from "../values/types";
import { aggregateFrom, numberValue, type Value } from "../values/value";
import type { Call } from "./model";

export const GRAPHS = "cudaGraph";

export const NON_BLOCKING = 1;
export const DISABLE_TIMING = 2;
export const RELAXED_CAPTURE = 2;

/** What was captured in each graph. */
const graphs = new WeakMap<Handle, readonly Effect[]>();

function create(m: Host, out: Value | undefined): Handle | undefined {
  if (out?.kind !== "address") return undefined;
  const object = aggregateFrom(m.unknown, out.place.type);
  assign(m, out.place, object);
  return object.rest;
}

function hasFlag(flags: Value | undefined, flag: number): boolean {
  return flags?.kind === "number" && ((constantOf(flags.scalar) ?? 0) & flag) !== 0;
}

export function createStream(m: Host, { values: [out, flags] }: Call): void {
  createdStreams.set(create(m, out) ?? {}, { isDefault: false, isBlocking: !hasFlag(flags, NON_BLOCKING) });
}

export function createEvent(m: Host, { values: [out, flags], span }: Call): void {
  const event = create(m, out);
  if (event) m.emit({ kind: "new-event", event, isTimed: !hasFlag(flags, DISABLE_TIMING) }, span);
}

export function destroyHandle(m: Host, { values: [first], span }: Call): void {
  const handle = handleOf(first);
  // An object that may have been moved from destroys nothing.
  if (handle && !m.frame?.declaration.name.startsWith("~"))
    m.emit({ kind: "void-handle", handle, wasMade: true }, span);
}

export function beginCapture(m: Host, { values, span }: Call): void {
  const [stream, mode] = [values[0], values.at(-1)];
  const isStrict = values.length > 1 && mode?.kind === "number" && constantOf(mode.scalar)! < RELAXED_CAPTURE;
  m.emit({ kind: "capture", begins: true, handle: handleOf(stream), stream: streamOf(stream), isStrict }, span);
}

function buffersUsedBy(effect: Effect): readonly unknown[] {
  if (effect.kind === "launch") return effect.buffers;
  if (effect.kind === "copy") return [effect.source.storage, effect.destination.storage];
  return effect.kind === "fill" ? [effect.end.storage] : [];
}

/** A graph goes on using the buffers of the work that was captured in it. */
export function endCapture(m: Host, { span, values: [, out] }: Call): void {
  const begin = m.history.findLastIndex((effect) => effect.kind === "capture" && effect.begins);
  const work = m.history.slice(begin + 1);
  const used = new Set(work.flatMap(buffersUsedBy));
  graphs.set(create(m, out) ?? {}, work);
  m.emit({ kind: "capture", begins: false }, span);
  m.emit(
    { kind: "lend", buffers: [...used].filter((each) => each instanceof Buffer), to: GRAPHS, terms: "keeps" },
    span,
  );
}

export function instantiateGraph(m: Host, { values: [out, graph] }: Call): void {
  graphs.set(create(m, out) ?? {}, graphs.get(handleOf(graph) ?? {}) ?? []);
}

export function launchGraph(m: Host, { values: [graph], span }: Call): void {
  const work = graphs.get(handleOf(graph) ?? {});
  if (work) m.emit({ kind: "graph-launch", work }, span);
}

/** The host function runs once the stream comes to it, which for captured work is not now. */
export function callBack(m: Host, { name, values: [stream, callee, data], span }: Call): void {
  const capture = m.history.findLast((effect) => effect.kind === "capture");
  if (callee?.kind === "function" && data && !capture?.begins)
    callWith(m, callee, name === "cudaStreamAddCallback" ? [stream!, numberValue(INT, 0), data] : [data], span);
}
