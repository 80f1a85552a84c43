// Copies that go the wrong way, between the wrong things, or for the wrong length.
import type { Span } from "../../syntax/ir";
import { onlyTarget } from "../host/buffers";
import { directionName, type CopyEnd, type Effect, type Side } from "../host/effects";
import { isPossible } from "../host/evidence";
import type { Host } from "../host/host";
import { hasSizeOf, unitOf } from "../host/units";
import { contentsOf } from "../interpreter/places";
import { constantOf } from "../values/scalar";
import type { NumberValue } from "../values/value";
import type { Check } from "./check";
import { isShownInBytes, Sizes, type SizeOverflow, type WrongSize } from "./sizes";

export interface WrongDirection {
  readonly kind: "wrong-direction";
  /** The direction argument. */
  readonly span: Span;
  readonly given: string;
  /** The argument that contradicts it, and where that really is. */
  readonly name: string;
  readonly role: "source" | "destination";
  readonly side: Side;
  readonly wanted: string;
  readonly allocation?: Span;
}

/** An end of a copy that is not the memory that its author had in mind. */
export interface WrongEnd {
  readonly kind: "wrong-end";
  /** The argument. */
  readonly span: Span;
  readonly name: string;
  /** The address of a pointer or of a vector, or a variable on the device as the host names it. */
  readonly what: "pointer" | "vector" | "symbol";
  /** What gives it away. */
  readonly shownBy: "direction" | "size";
}

const POINTER_BYTES = 8;

function wrongDirection({ source, destination, stated }: Effect<"copy">): WrongDirection | undefined {
  if (!stated) return undefined;
  const { direction, span } = stated;
  const ends = [source, destination] as const;
  const actual = [source.side ?? direction[0], destination.side ?? direction[1]] as const;
  // The GPU can reach pinned memory, so it may pass for device memory.
  const wrong = ([1, 0] as const).find(
    (end) => actual[end] !== direction[end] && onlyTarget(ends[end].pointer)?.buffer.residence !== "pinned",
  );
  if (wrong === undefined) return undefined;
  // With one end unknown, a copy between host and device most likely goes the other way.
  const isReversed = !(source.side && destination.side) && direction[0] !== direction[1];
  return {
    kind: "wrong-direction",
    span,
    given: directionName(direction),
    name: ends[wrong].name,
    role: wrong === 0 ? "source" : "destination",
    side: actual[wrong],
    wanted: directionName(isReversed ? [direction[1], direction[0]] : actual),
    allocation: onlyTarget(ends[wrong].pointer)?.buffer.allocation?.span,
  };
}

/** @param side Where the direction says that this end is. */
function wrongEnd(m: Host, end: CopyEnd, side: Side | undefined, size: NumberValue): WrongEnd | undefined {
  const { pointer, span, name } = end;
  const fault = (what: WrongEnd["what"], shownBy: WrongEnd["shownBy"], holds: boolean): WrongEnd | undefined =>
    holds ? { kind: "wrong-end", span, name, what, shownBy } : undefined;
  if (pointer.kind !== "address")
    return fault("symbol", "direction", side === "Device" && onlyTarget(pointer)?.buffer.variable?.isSymbol === true);
  const { place } = pointer;
  if (place.origin || place.isPunned || place.steps.length > 0) return undefined;
  const buffer = onlyTarget(contentsOf(m, place))?.buffer;
  if (!buffer?.allocation) return undefined;
  const { allocator, size: allocated } = buffer.allocation;
  if (place.type.kind === "foreign") return fault("vector", "size", allocator.isContainer === true && !allocator.waits);
  if (place.type.kind !== "pointer" || unitOf(size)?.type.kind === "pointer") return undefined;
  if (side === "Device") return fault("pointer", "direction", buffer.residence !== "host");
  const isWhole = constantOf(size.scalar) === undefined && hasSizeOf(size) && size.scalar === allocated?.scalar;
  return fault("pointer", "size", isWhole || constantOf(size.scalar)! > POINTER_BYTES);
}

export const transfers: Check<WrongDirection | WrongEnd | WrongSize | SizeOverflow> = {
  start(m, report) {
    const sizes = new Sizes(m, report);
    return {
      overflow: (effect) => sizes.overflow(effect),
      allocate: (effect) => sizes.allocate(effect),
      reserve: (effect) => sizes.reserve(effect),
      overwrite: ({ target }) => sizes.overwrite(target.buffer),
      fill: (effect) => sizes.fill(effect),
      copy(effect) {
        const { source, destination, size, rows, stated } = effect;
        const [from, to] = stated?.direction ?? [];
        const end = wrongEnd(m, source, from, size.size) ?? wrongEnd(m, destination, to, size.size);
        const fault = end ?? wrongDirection(effect);
        if (fault && isPossible(m, 1)) report(fault);
        if (end) return;
        if (rows) sizes.rows([destination, source], size, rows);
        else sizes.transfer([destination, source], size);
      },
    };
  },
  confirm: (fault, surroundings) => fault.kind !== "wrong-size" || !isShownInBytes(fault, surroundings),
};
