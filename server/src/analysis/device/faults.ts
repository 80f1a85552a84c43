// What can go wrong in a kernel, each with its witness.
import type { Span } from "../../syntax/ir";
import { strideOf } from "../interpreter/places";
import type { AccessOperation, MemorySpace } from "../summary";
import type { Axis, Basis } from "../values/basis";
import { typeName, type Type } from "../values/types";
import type { Access, ThreadId } from "./trace";

export interface Site {
  readonly span: Span;
  readonly calls: readonly Span[];
  readonly array: string;
  readonly memoryKey: string;
  readonly space: MemorySpace;
  readonly op: AccessOperation;
  /** Bytes for each thread. */
  readonly size: number;
  readonly type: string;
}

export interface Touch extends Site, ThreadId {
  /** In elements from the start of the array. */
  readonly index: number;
  /** The same element as its array's declaration would have it written; none for a plain variable. */
  readonly subscripts: readonly number[];
}

interface Fault<Kind extends string> {
  readonly kind: Kind;
  /** Which chosen or guessed values the witness rests on. */
  readonly basis: Basis;
}

export interface Overrun extends Fault<"overrun"> {
  readonly touch: Touch;
  readonly length: number;
  /** Set where `length` counts the rows of a table, or the elements of one row. */
  readonly dimension?: "rows" | "row";
  /** It leaves its row, but not the table. */
  readonly staysInside?: boolean;
  /** The axes along which the address moves and no condition stops it. */
  readonly unguarded: readonly Axis[];
  /** The thread takes one of the items that the grid was sized for, so a guard on its index would let it through. */
  readonly isAtWork?: boolean;
  readonly leakyGuard?: Span;
}

/** The buffer's size is not known, but the thread lies past the work that the grid was sized for. */
export interface Surplus extends Fault<"surplus"> {
  readonly touch: Touch;
  readonly axis: Axis;
  readonly work: number;
  /** The parameter that holds `work`, where the kernel never reads it. */
  readonly ignoredLength?: string;
  /** The comparison that stops the threads at `work` elsewhere, where no launch tells of it. */
  readonly limitedBy?: Span;
  /** There is a guard, and it lets one thread too many through. */
  readonly isGuarded: boolean;
  /** A guard whose two halves are joined the wrong way, so that either lets a thread through. */
  readonly leakyGuard?: Span;
}

/** The grid was rounded up and fits exactly, so only another size would need the guard. */
export interface ExactFit extends Fault<"exact-fit"> {
  /** The kernel is given the length that the grid was rounded up from, and never reads it. */
  readonly ignoredLength?: string;
  readonly site: Site;
  readonly axis: Axis;
  readonly work: number;
}

export interface IndexOverflow extends Fault<"index-overflow"> {
  readonly touch: Touch;
  readonly type: string;
  readonly wanted: number;
  /** Where the 32-bit result was taken as it stood. */
  readonly computed: Span;
}

export interface ShortGrid extends Fault<"short-grid"> {
  readonly axis: Axis;
  readonly covered: number;
  readonly work: number;
  readonly guard?: Span;
}

export interface Divergence extends Fault<"divergence"> {
  readonly barrier: Span;
  readonly calls: readonly Span[];
  readonly waiting: ThreadId;
  readonly absent: ThreadId;
  /** The `return` by which the absent thread left the kernel, if it did. */
  readonly exit?: Span;
  /** With `exit`: the threads that go on read shared memory that nothing was seen to store. */
  readonly leavesGap?: boolean;
  readonly condition?: Span;
  /** The two threads load different elements, and those decide. */
  readonly dependsOnData?: boolean;
}

export interface Race extends Fault<"race"> {
  readonly first: Touch;
  readonly second: Touch;
  readonly reach: "warp" | "block" | "grid";
  /** The second access belongs to a later round of this loop than the first. */
  readonly acrossRoundsOf?: Span;
  /** Conditions on the thread's index surround both, so a barrier between them might not be reached by all. */
  readonly isGuarded: boolean;
  /** Data decides the address of one of them, and `index` is one that it may pick. */
  readonly dependsOnData?: boolean;
}

export interface CostlyAccess extends Fault<"costly-access"> {
  readonly site: Site;
  readonly transactions: number;
  readonly ideal: number;
  /** Bytes between neighbouring threads. */
  readonly stride: number;
  /** What would make the access contiguous. */
  readonly contiguousAlong?: "y" | "z" | "loop";
  /** The kernel uses other memory along x, so swapping the axes would only move the cost. */
  readonly isTranspose: boolean;
  /** It certainly costs four times the ideal, and a sector for at least every other lane. */
  readonly isSerious: boolean;
  /** The shared array, if it has rows that could be padded. */
  readonly tile?: { readonly name: Span; readonly rowBytes: number; readonly elementBytes: number };
}

/** A thread uses a value that nothing gave it. */
export interface GarbageUse extends Fault<"garbage"> {
  readonly use: Span;
  readonly calls: readonly Span[];
  readonly user: ThreadId;
  readonly source:
    | {
        readonly what: "unwritten" | "stale" | "in-flight";
        readonly span: Span;
        readonly touch: Touch;
        /** Nothing has written any of the array. */
        readonly isUntouched: boolean;
        /** The kernel adds to it, or the like. */
        readonly isUpdated: boolean;
        /** Data picks the element. */
        readonly isByData: boolean;
      }
    | { readonly what: "variable"; readonly span: Span; readonly name: string; readonly isNeverSet: boolean }
    | { readonly what: "absent-lane"; readonly span: Span; readonly reader: ThreadId; readonly absent: number };
}

export interface WrongMask extends Fault<"wrong-mask"> {
  readonly name: string;
  readonly span: Span;
  readonly calls: readonly Span[];
  readonly mask: number;
  readonly caller: ThreadId;
  /** The caller's own, where the mask leaves it out; otherwise one that the mask names and that never comes. */
  readonly lane: number;
  readonly isLeftOut: boolean;
  /** Every lane of every warp makes the call. */
  readonly isWholeWarp: boolean;
}

export interface Misaligned extends Fault<"misaligned"> {
  readonly touch: Touch;
  /** In bytes. */
  readonly offset: number;
  readonly alignment: number;
}

export interface Misdealt extends Fault<"misdealt"> {
  readonly site: Site;
  readonly axis: Axis;
  readonly slip: "no-block" | "grid-for-block" | "no-width" | "other-width";
  /** How many items one block starts after the one before. */
  readonly step: number;
  /** The first element that no thread comes to. */
  readonly missed: number;
  readonly items: number;
  /** Only as many threads of a block take part as fit before the next block's items. */
  readonly isPacked: boolean;
}

export interface WrongStride extends Fault<"wrong-stride"> {
  readonly site: Site;
  readonly step: number;
}

/** Of `count` partial results, the last is left out. */
export interface LostSum extends Fault<"lost-sum"> {
  readonly site: Site;
  readonly count: number;
}

/** Several threads of a block add its `total`, where one should. */
export interface RepeatedSum extends Fault<"repeated-sum"> {
  readonly site: Site;
  readonly total: string;
}

/** A loop over the tiles of a length counts only the whole ones. */
export interface DroppedTile extends Fault<"dropped-tile"> {
  /** The division. */
  readonly span: Span;
  readonly name: string;
  readonly length: number;
  readonly tile: number;
}

/** Threads fill an array together and wait for each other, but each has an array of its own. */
export interface UnsharedArray extends Fault<"unshared-array"> {
  /** Its declaration. */
  readonly span: Span;
  readonly nameSpan: Span;
  readonly name: string;
  readonly barrier: Span;
}

/** A table of `rows` × `columns` whose rows are taken to be `pitch` apart. */
export interface WrongRows extends Fault<"wrong-rows"> {
  /** The furthest element that any thread comes to. */
  readonly touch: Touch;
  readonly rows: number;
  readonly columns: number;
  readonly pitch: number;
  readonly names: { readonly pitch: string; readonly columns: string };
  readonly isSizeSeen: boolean;
}

/** The neighbour that a thread at the edge of a flattened table reads lies at the other edge. */
export interface Wrapped extends Fault<"wrapped"> {
  readonly touch: Touch;
  readonly length: number;
}

export interface ReusedStorage extends Fault<"reused-storage"> {
  readonly span: Span;
  readonly calls: readonly Span[];
  readonly earlier: Span;
  readonly name: string;
}

export interface NarrowIndex extends Fault<"narrow-index"> {
  readonly span: Span;
  readonly array: string;
  readonly length: number;
  readonly type: string;
}

/** An index from data is held to `length` and below, where it should be below it. */
export interface LooseLimit extends Fault<"loose-limit"> {
  readonly site: Site;
  readonly limit: Span;
  readonly length: number;
}

export type DeviceFault =
  | Overrun
  | LooseLimit
  | Surplus
  | ExactFit
  | IndexOverflow
  | NarrowIndex
  | ShortGrid
  | Misdealt
  | WrongRows
  | Wrapped
  | WrongStride
  | LostSum
  | RepeatedSum
  | DroppedTile
  | UnsharedArray
  | Divergence
  | Race
  | ReusedStorage
  | CostlyAccess
  | GarbageUse
  | WrongMask
  | Misaligned;

export function siteOf({ span, calls, array, memory, op, size, type }: Access): Site {
  return { span, calls, array, memoryKey: memory.key, space: memory.space, op, size, type: typeName(type) };
}

export function touchOf(access: Access, who: ThreadId, offset: number): Touch {
  const index = Math.floor((offset - access.origin) / access.unit);
  const { declared, extent } = access.memory;
  const isInside = declared && offset >= 0 && offset < (extent?.value ?? Infinity);
  return { ...siteOf(access), ...who, index, subscripts: isInside ? subscriptsOf(declared, offset) : [index] };
}

export function subscriptsOf(type: Type, offset: number): number[] {
  if (type.kind !== "array") return [];
  const stride = strideOf(type.of);
  return [Math.floor(offset / stride), ...subscriptsOf(type.of, offset % stride)];
}
