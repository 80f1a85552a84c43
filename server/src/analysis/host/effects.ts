// What host code does, in terms that name no function. Models and the machine emit these, and checks hear them.
import type { Span } from "../../syntax/ir";
import { callChain, type Frame, type Round } from "../interpreter/machine";
import type { Path } from "../interpreter/state";
import type { Launch } from "../scenario";
import type { Scalar } from "../values/scalar";
import type { Type } from "../values/types";
import type { Cell, NumberValue, PointerValue, Value } from "../values/value";
import type { Buffer, Deallocator, SizeArgument, Target } from "./buffers";

export type Side = "Host" | "Device";
export type Direction = readonly [from: Side, to: Side];
/** Stands for a stream or an event of the runtime. */
export type Handle = object;
/** The default stream, or one that was seen being created. */
export interface Stream {
  readonly isDefault: boolean;
  /** It waits for the default stream, which waits for it. */
  readonly isBlocking: boolean;
}

export const DEFAULT_STREAM: Stream = { isDefault: true, isBlocking: true };

/** How many bytes, from the pointer on. */
export type Length = Scalar | "unknown";

/**
 * What code that is not run may do with a pointer: only use it; free it; keep it and free it later; keep it and never
 * free it; or hold it in device memory, from where it may come back.
 */
export type Terms = "uses" | "may-free" | "may-own" | "keeps" | "on-device";

/** Why the elements of an array may not follow each other in memory. Arrays that share the cause share the object. */
export interface Strides {
  /** The parameter, or the operation that made the view. */
  readonly name: string;
  /** That operation. Absent where it is up to a caller. */
  readonly view?: Span;
  /** Those of the array that it is a view of. */
  readonly whole?: Strides;
}

export interface CopyEnd {
  readonly pointer: Value;
  /** The argument. */
  readonly span: Span;
  /** Where it is sure to be. Managed memory is on both sides. */
  readonly side?: Side;
  /** A buffer, or the cell of an array or a variable. */
  readonly storage?: object;
  readonly name: string;
  readonly offset: Scalar;
  /** From one row to the next, in a copy of rows. */
  readonly pitch?: SizeArgument;
}

interface Access {
  readonly buffer: Buffer;
  readonly pointer: PointerValue;
  readonly bytes: Length;
}

interface Happenings {
  /** `replaces` is what the variable held before. `emptyLength` is that of a vector which was given none. */
  allocate: { buffer: Buffer; element: Type; replaces?: Value; emptyLength?: Scalar };
  /** A vector gets room for this much, and no more elements. */
  reserve: { buffer: Buffer; bytes: Scalar };
  /** One that `mayBeSpared` is in the hands of an object that may have been moved from, and then frees nothing. */
  free: { target: Target; by: Deallocator; isByOwner: boolean; mayBeSpared: boolean; succeeds?: Scalar };
  "free-variable": { name: string; by: Deallocator };
  /** All the device's memory is freed. */
  reset: object;
  /** The host's own code goes through the pointer. */
  read: Access;
  write: Access & { stored?: Value };
  /** The same for an array that is a variable, or a variable that a copy has used. */
  inspect: { cell: Cell; offset: Scalar; bytes: Length };
  assign: { cell: Cell };
  /** A local pointer, which points to `storage`, or a local array is declared with no value. */
  unset: { storage: Buffer | Cell };
  /** They may be read or written in a way that is not followed: now, or from now on. */
  expose: { buffers: readonly Buffer[]; isLasting: boolean };
  /** Something else is given the pointer, and needs the buffer to be there. */
  use: { target: Target };
  /** Something else changes what the buffer holds: a copy from `source`, or code that is not run. */
  overwrite: { target: Target; bytes: Length; source?: Value };
  fill: { end: CopyEnd; value: SizeArgument; size: SizeArgument; stream?: Stream };
  copy: {
    source: CopyEnd;
    destination: CopyEnd;
    /** Of all of it, or of each of its `rows`. */
    size: SizeArgument;
    rows?: NumberValue;
    stated?: { direction: Direction; span: Span };
    /** Absent unless it goes between the host and the device. */
    route?: "upload" | "download";
    isAsync: boolean;
    stream?: Stream;
  };
  launch: {
    launch: Launch;
    block: readonly NumberValue[];
    args: readonly Value[];
    argSpans: readonly Span[];
    buffers: Buffer[];
    hasStream: boolean;
    stream?: Stream;
  };
  /** The program takes the bare pointer of an array that a framework owns, and works on in its current stream. */
  borrow: { buffer: Buffer; name: string; strides?: Strides };
  /** The program asks how the array lies in memory, and so is taken to allow for the answer. */
  "strides-read": { strides: Strides };
  /** The program asks for the framework's current stream, or sets it. */
  "current-stream": { isSet: boolean };
  /** Something may have failed, and returns no status to say so. */
  "silent-failure": object;
  "error-check": object;
  /** The program asks to wait for a stream, or for all. */
  sync: { stream?: Stream; handle?: Handle; isOfDevice?: boolean };
  /** What the stream does next waits for the event. */
  "stream-wait": { stream?: Stream; event?: Handle };
  /** It is declared with no value, or destroyed. */
  "void-handle": { handle: Handle; wasMade: boolean };
  /** The runtime is given a stream or an event. */
  "use-handle": { handle: Handle };
  "new-event": { event: Handle; isTimed: boolean };
  /** A strict capture forbids other work that is not in a stream. */
  capture: { begins: boolean; handle?: Handle; stream?: Stream; isStrict?: boolean };
  /** The work that was captured starts again. */
  "graph-launch": { work: readonly Effect[] };
  /** The buffer is given back once the stream comes to it. */
  "queued-free": { buffer: Buffer; stream?: Stream };
  /** A pointer stands where the runtime wants a variable on the device. */
  "not-a-symbol": object;
  /** Something waits for the GPU along the way, or may: for all its work, or only up to an event. */
  wait: { event?: Handle };
  /** A clock is read, or an event recorded. */
  timing: { event?: Handle; stream?: Stream };
  elapsed: { since?: Handle; until?: Handle };
  difference: { later: NumberValue; earlier: NumberValue };
  overflow: { value: NumberValue };
  /** A field, a global or an array holds a pointer to the buffer. */
  hold: { buffer: Buffer; holder?: string; isInArray: boolean };
  lend: { buffers: readonly Buffer[]; to: string; terms: Terms };
  "end-loans": { to: string };
  /** A smart pointer that will free the buffer takes it over. */
  adopt: { buffer: Buffer };
  /** Some smart pointer lets go. */
  disown: object;
  /** Any other call that the GPU or the user could notice. */
  other: object;
  /** Rounds of a loop were left out. */
  skip: { hasCall: boolean; entersFunctions: boolean };
  /** `exit` is the `return`, and absent at the closing brace. */
  return: { from: Frame; exit?: Span };
  throw: { from: Frame };
  /** A handler begins. Its `try` may or may not have freed these buffers, or handed them on. */
  catch: { touched: readonly Buffer[] };
  /** The object whose method was the start of the run has been destroyed. */
  destroyed: { object: Value; owner: string };
}

export type EffectKind = keyof Happenings;
export type Happening = { [Kind in EffectKind]: Readonly<{ kind: Kind } & Happenings[Kind]> }[EffectKind];

export interface Occasion {
  readonly span: Span;
  readonly path: Path;
  readonly frame?: Frame;
  readonly round?: Round;
  /** Its position in the history, from 1; 0 if it is not kept there. */
  readonly number: number;
  /** A guess is what code out of sight is merely likely to do. */
  readonly because: "fact" | "guess";
}

export type Effect<Kind extends EffectKind = EffectKind> = Extract<Happening, { kind: Kind }> & Occasion;

export type Listener = { readonly [Kind in EffectKind]?: (effect: Effect<Kind>) => void } & {
  /** The run has come to its end. */
  readonly end?: () => void;
};

const HISTORIC = new Set<EffectKind>([
  "free",
  "fill",
  "copy",
  "launch",
  "sync",
  "timing",
  "capture",
  "graph-launch",
  "other",
]);

/** Whether its order among the GPU's work may matter later. */
export function isHistoric(happening: Happening, round: Round | undefined): boolean {
  if (happening.kind === "read" || happening.kind === "write") return round !== undefined;
  if (happening.kind === "allocate") return happening.buffer.allocation!.allocator.isForGpu;
  return HISTORIC.has(happening.kind);
}

/** At the same place, reached through the same calls. */
export function isSameSite(a: Effect, b: Effect): boolean {
  return a.span === b.span && callChain(a.frame).every((call, i) => call === callChain(b.frame)[i]);
}

export function directionName([from, to]: Direction): string {
  return `cudaMemcpy${from}To${to}`;
}
