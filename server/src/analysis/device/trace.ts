// What one block did.
import type { FunctionDeclaration, Span } from "../../syntax/ir";
import type { Round } from "../interpreter/machine";
import type { Subscript } from "../interpreter/places";
import type { Path } from "../interpreter/state";
import type { DeviceMemory } from "../scenario";
import type { AccessOperation, Dim3 } from "../summary";
import type { Axis, Basis } from "../values/basis";
import { inLane, isLanes, type DeviceScalar, type Lanes } from "../values/lanes";
import type { ByteRange } from "../values/ranges";
import type { Type } from "../values/types";
import type { NumberValue } from "../values/value";
import type { DeviceFault } from "./faults";
import type { Origin } from "./shadow";
import { Tally } from "./tally";

export const WARP_SIZE = 32;

export interface Shape {
  readonly grid: Dim3;
  readonly block: Dim3;
  readonly gridBasis: readonly [Basis, Basis, Basis];
  readonly blockBasis: Basis;
}

/** How many barriers of each reach have passed. A wider barrier counts for the narrower ones too. */
export interface Epoch {
  readonly grid: number;
  readonly block: number;
  readonly warp: number;
}

/** How the kernel's own name for some memory counts it. */
export interface Layout {
  /** Bytes in an element, as it was declared. */
  readonly unit: number;
  /** Where element 0 is: a parameter may point into the middle of a buffer. */
  readonly origin: number;
}

export interface Access extends Layout {
  readonly span: Span;
  /** The calls of helpers that led here, outermost first. */
  readonly calls: readonly Span[];
  readonly array: string;
  readonly memory: DeviceMemory;
  readonly op: AccessOperation;
  readonly type: Type;
  readonly size: number;
  readonly offset: DeviceScalar;
  readonly range: ByteRange;
  readonly basis: Basis;
  readonly active: DeviceScalar;
  readonly supposition?: Path;
  /** What the conditions round it test. */
  readonly guards: Basis;
  /** Which chosen or guessed values any condition so far has tested. */
  readonly trust: Basis;
  /** The same, leaving out tests of the index in the grid, which say nothing of a block's own arrays. */
  readonly localTrust: Basis;
  /** Which threads make it depends only on data that they loaded, so any of them may. */
  readonly isUpToData: boolean;
  /** It stands for a matrix load, an asynchronous copy or the like, whose cost is not modelled. */
  readonly isCollective: boolean;
  readonly subscript?: Subscript;
  readonly round?: Round;
  readonly epoch: Epoch;
  readonly isVolatile: boolean;
  /** It writes back what it read, as `+=` does. */
  readonly isUpdate: boolean;
  /** What such an update adds or takes away. */
  readonly addend?: DeviceScalar;
  readonly stored?: { readonly scalar: DeviceScalar; readonly basis: Basis };
}

export interface BarrierVisit {
  readonly reach: "grid" | "block";
  readonly span: Span;
  readonly calls: readonly Span[];
  readonly path: Path;
  readonly trust: Basis;
}

/** A comparison of a thread's index in the grid with a number. */
export interface IndexBound {
  readonly axis: Axis;
  readonly limit: number;
  readonly basis: Basis;
  readonly span: Span;
}

/** `blockIdx * stride + within`: which item of the whole grid's work each thread takes. */
export interface Position {
  readonly axis: Axis;
  readonly stride: number;
  readonly within: Lanes;
  /** It is a multiple of another position. */
  readonly isScaled: boolean;
  /** The bit in the basis of all that is computed from it. */
  readonly mark: Basis;
}

export interface Overflow {
  readonly span: Span;
  readonly type: string;
  readonly values: DeviceScalar;
}

/** A call of a function of the warp that takes a mask. */
export interface WarpCall {
  readonly name: string;
  readonly span: Span;
  readonly calls: readonly Span[];
  readonly mask: DeviceScalar;
  readonly active: DeviceScalar;
  readonly isCertain: boolean;
  readonly basis: Basis;
  readonly accessesBefore: number;
  readonly barriersBefore: number;
}

/** A thread puts garbage to use. */
export interface GarbageSink {
  readonly origin: Origin;
  readonly span: Span;
  readonly calls: readonly Span[];
  readonly lane: number;
  readonly trust: Basis;
  readonly localTrust: Basis;
}

export interface SharedArray {
  readonly span: Span;
  readonly type: Type;
  readonly memory: DeviceMemory;
  /** The function that was running when it was first named. */
  readonly owner?: FunctionDeclaration;
}

export interface Trace {
  readonly shape: Shape;
  readonly blockIndex: Dim3;
  readonly accesses: Access[];
  readonly barriers: BarrierVisit[];
  /** Where threads left the kernel early. */
  readonly exits: { readonly span: Span; readonly active: DeviceScalar }[];
  readonly bounds: IndexBound[];
  /** By the index of the first access after it. */
  readonly overflows: Map<number, Overflow>;
  readonly sharedArrays: SharedArray[];
  /** Built-in variables that were read, such as `threadIdx.y`. */
  readonly builtIns: Set<string>;
  readonly positions: Position[];
  /** Only the first block keeps one. */
  readonly tally?: Tally;
  readonly warpCalls: WarpCall[];
  readonly garbage: GarbageSink[];
  /** Faults that show as the block runs. */
  readonly faults: DeviceFault[];
  /** The parameters that are null, and that a thread certainly goes through. */
  readonly nullUses: Set<string | undefined>;
  /** The conditions that compare each thread with a length from global memory. */
  readonly testsOfLoaded: Set<Span | undefined>;
  /** The divisions of one whole number by another that left a remainder. */
  readonly quotients: Map<Span, { readonly dividend: NumberValue; readonly divisor: NumberValue }>;
  /** The greatest whole number that each test or clamp of data lets through. */
  readonly limits: Map<Span, number>;
  readonly shortenedLoops: Set<object>;
  /** The keys of the buffers that code which was not run may have written. */
  readonly untraced: Set<string>;
  /** How many accesses came before the last call through which one thread's values may reach another. */
  lastExchange: number;
  /** Any memory may have been written unseen. */
  writesAnywhere: boolean;
  /** Some number does not move evenly with the block's index. */
  bendsBlockIndex: boolean;
  /** The whole block takes a branch by its index along two axes, as one on the diagonal does. */
  comparesAxes: boolean;
  /** It orders blocks or threads with locks, flags or fences, which are not followed. */
  hasCustomSynchronisation: boolean;
  hasFailedAssertion: boolean;
  isCutShort: boolean;
  steps: number;
}

export function emptyTrace(shape: Shape, blockIndex: Dim3): Trace {
  return {
    shape,
    blockIndex,
    accesses: [],
    barriers: [],
    exits: [],
    bounds: [],
    overflows: new Map(),
    sharedArrays: [],
    builtIns: new Set(),
    positions: [],
    tally: blockIndex.some(Boolean) ? undefined : new Tally(),
    warpCalls: [],
    garbage: [],
    faults: [],
    nullUses: new Set(),
    testsOfLoaded: new Set(),
    quotients: new Map(),
    limits: new Map(),
    shortenedLoops: new Set(),
    untraced: new Set(),
    lastExchange: 0,
    writesAnywhere: false,
    bendsBlockIndex: false,
    comparesAxes: false,
    hasCustomSynchronisation: false,
    hasFailedAssertion: false,
    isCutShort: false,
    steps: 0,
  };
}

export interface ThreadId {
  readonly thread: Dim3;
  readonly block: Dim3;
}

export function threadOfLane([x, y]: Dim3, lane: number): Dim3 {
  return [lane % x, Math.floor(lane / x) % y, Math.floor(lane / (x * y))];
}

export function threadId({ shape, blockIndex }: Trace, lane: number): ThreadId {
  return { thread: threadOfLane(shape.block, lane), block: blockIndex };
}

export function isFlat({ grid, block }: Shape): boolean {
  return grid[1] * grid[2] * block[1] * block[2] === 1;
}

export function laneCount({ shape: { block } }: Trace): number {
  return block[0] * block[1] * block[2];
}

export function lanesOf(trace: Trace): number[] {
  return Array.from({ length: laneCount(trace) }, (_, lane) => lane);
}

/** The lane's address, or NaN unless it certainly makes the access there. */
export function certainOffset({ active, offset }: Access, lane: number): number {
  return inLane(active, lane) === 1 ? inLane(offset, lane) : NaN;
}

/** The first and one past the last byte that is certainly touched. */
export function byteRange(offset: DeviceScalar, active: DeviceScalar, size: number): ByteRange {
  let start = Infinity;
  let end = -Infinity;
  if (isLanes(offset) && (active === 1 || isLanes(active))) {
    for (let lane = 0; lane < offset.length; lane++) {
      if (active !== 1 && active[lane] !== 1) continue;
      if (offset[lane]! < start) start = offset[lane]!;
      if (offset[lane]! > end) end = offset[lane]!;
    }
  } else if (
    typeof offset === "number" &&
    offset === offset &&
    (active === 1 || (isLanes(active) && active.includes(1)))
  ) {
    start = end = offset;
  }
  return [start, end + size];
}
