// Streams, events and graphs, as far as they can be told apart.
import { Buffer } from "../host/buffers";
import type { Effect, Handle } from "../host/effects";
import type { Host } from "../host/host";
import { assign } from "../interpreter/places";
import { aggregateFrom, type Value } from "../values/value";
import type { Call } from "./model";

export const GRAPHS = "cudaGraph";

const createdStreams = new WeakSet<Handle>();

/** A handle is a value of an unknown type, and all its copies share the function that makes up its parts. */
export function handleOf(value: Value | undefined): Handle | undefined {
  return value?.kind === "aggregate" ? value.rest : undefined;
}

/** Undefined unless it was seen being created. */
export function streamOf(value: Value | undefined): Handle | undefined {
  const handle = handleOf(value);
  return handle && createdStreams.has(handle) ? handle : undefined;
}

export function createStream(m: Host, { values: [out] }: Call): void {
  if (out?.kind !== "address") return;
  const stream = aggregateFrom(m.unknown, out.place.type);
  assign(m, out.place, stream);
  createdStreams.add(stream.rest);
}

function buffersUsedBy(effect: Effect): readonly unknown[] {
  if (effect.kind === "launch") return effect.buffers;
  if (effect.kind === "copy") return [effect.source.storage, effect.destination.storage];
  return effect.kind === "fill" ? [effect.end.storage] : [];
}

/** A graph goes on using the buffers of the work that was captured in it. */
export function endCapture(m: Host, { span }: Call): void {
  const begin = m.history.findLastIndex((effect) => effect.kind === "other" && effect.beginsCapture);
  const used = new Set(m.history.slice(begin + 1).flatMap(buffersUsedBy));
  m.emit(
    { kind: "lend", buffers: [...used].filter((each) => each instanceof Buffer), to: GRAPHS, terms: "keeps" },
    span,
  );
}
