// Streams and events, as far as they can be told apart.
import type { Span } from "../../syntax/ir";
import type { Type } from "../values/types";
import type { Value } from "../values/value";
import { DEFAULT_STREAM, type Handle, type Stream } from "./effects";
import type { Host } from "./host";

export const createdStreams: WeakMap<Handle, Stream> = new WeakMap();

/** A handle is a value of an unknown type, and all its copies share the function that makes up its parts. */
export function handleOf(value: Value | undefined): Handle | undefined {
  return value?.kind === "aggregate" ? value.rest : undefined;
}

/** An argument that is left out is the default stream. Undefined where it may be any. */
export function streamOf(value: Value | undefined): Stream | undefined {
  const isDefault =
    !value || (value.kind === "number" ? value.scalar === 0 : value.kind === "pointer" && !value.memory);
  return isDefault ? DEFAULT_STREAM : createdStreams.get(handleOf(value) ?? {});
}

export function isHandleType(type: Type): boolean {
  return type.kind === "foreign" && /^cuda(Stream|Event)_t$/.test(type.name);
}

export function useHandle(m: Host, value: Value | undefined, span: Span): void {
  const handle = value && isHandleType(value.type) && handleOf(value);
  if (handle) m.emit({ kind: "use-handle", handle }, span);
}
