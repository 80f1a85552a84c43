// How much of its data a launch reaches.
import type { FunctionDeclaration } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import { GUESS } from "../guesses";
import { namesIn, simpleName } from "../interpreter/shapes";
import { volume } from "../scenario";
import { AXES, AXIS_NAMES, blockAxis, FROM_CALLER, GUESSED, NOT_OWN, threadAxis, type Axis } from "../values/basis";
import { Data, isLanes } from "../values/lanes";
import { hull, type ByteRange } from "../values/ranges";
import type { BlockRun, Execution } from "./execution";
import type { ShortGrid } from "./faults";
import { isFlat, laneCount, type IndexBound, type Trace } from "./trace";

/** What the blocks that were run did with one buffer. A range that could not be followed is endless. */
export interface Footprint {
  readonly touched: ByteRange;
  readonly written?: ByteRange;
  readonly read?: ByteRange;
  /** Going by the first block, the grid writes fewer bytes than `written` spans. */
  readonly isSparse: boolean;
  /** Some thread certainly accesses it. */
  readonly isCertain: boolean;
}

export type Footprints = ReadonlyMap<string, Footprint>;

/** At most this many bytes. Rounds of a loop may have been left out. */
function writtenBy(trace: Trace, key: string): number {
  let bytes = 0;
  for (const { memory, op, active, size, round } of trace.accesses) {
    if (memory.key !== key || op === "load") continue;
    bytes += round ? Infinity : size * (isLanes(active) ? active.filter((on) => on !== 0).length : laneCount(trace));
  }
  return bytes;
}

export function footprintsOf(traces: readonly Trace[]): Map<string, Footprint> {
  const footprints = new Map<string, Footprint>();
  for (const trace of traces) {
    for (const access of trace.accesses) {
      const { key, space } = access.memory;
      if (space !== "global" || !key) continue;
      const certain = access.range;
      const range: ByteRange = certain[0] < certain[1] ? certain : [-Infinity, Infinity];
      const known = footprints.get(key);
      footprints.set(key, {
        touched: hull(known?.touched, range),
        written: access.op === "load" ? known?.written : hull(known?.written, range),
        read: access.op === "store" ? known?.read : hull(known?.read, range),
        isSparse: false,
        isCertain: known?.isCertain || (!access.supposition && !(access.active instanceof Data)),
      });
    }
  }
  for (const [key, footprint] of footprints) {
    const [start, end] = footprint.written ?? [0, 0];
    if (end - start > writtenBy(traces[0]!, key) * volume(traces[0]!.shape.grid))
      footprints.set(key, { ...footprint, isSparse: true });
  }
  return footprints;
}

/** The widest limit that the kernel sets on its threads' index along an axis. */
export function boundAlong(traces: readonly Trace[], axis: Axis): IndexBound | undefined {
  const bounds = traces.flatMap((trace) => trace.bounds).filter((bound) => bound.axis === axis && bound.limit > 1);
  return bounds.reduce((a: IndexBound | undefined, b) => (a && a.limit >= b.limit ? a : b), undefined);
}

/**
 * Whether some buffer that is large enough to hold the work is reached up to its end.
 * @param byStores Loads do not count, as where each thread sums a row of a table.
 */
function reachesAnEnd(traces: readonly Trace[], axis: Axis, work: number, covered: number, byStores = false): boolean {
  return traces.some((trace) =>
    trace.accesses.some((access) => {
      if (
        access.memory.space !== "global" ||
        (byStores && access.op === "load" && !access.memory.extent) ||
        !(access.basis & (trace.shape.grid[axis] > 1 ? blockAxis(axis) : blockAxis(axis) | threadAxis(axis)))
      )
        return false;
      const [start, end] = access.range;
      const extent = access.memory.extent?.value;
      if (!(start < end)) return false;
      if (extent !== undefined) return extent / access.size >= covered && end >= extent;
      return axis === 0 && isFlat(trace.shape) && end / access.size >= Math.max(work, covered + 1);
    }),
  );
}

/**
 * Whether the grid counts one of the kernel's lengths and its guard another, or their product. A pitch or a capacity
 * may well count the grid, so the kernel must loop up to that length, multiply its limit by it, or ignore it.
 */
function isOfOtherLength(kernel: FunctionDeclaration, { integers }: BlockRun, work: number, limit: number): boolean {
  const lengthOf = (value: number): string | undefined =>
    [...integers].find(([name, { scalar }]) => scalar === value && GUESS.isLength(name))?.[0];
  const name = lengthOf(work);
  if (!name || lengthOf(limit / work)) return name !== undefined;
  const endsLoop = (node: IrNode): boolean =>
    node.kind === "loop" && node.condition?.kind === "binary" && simpleName(node.condition.right) === name;
  return lengthOf(limit) !== undefined && (!namesIn(kernel.body!).has(name) || descendants(kernel).some(endsLoop));
}

/** A guard with `<=` names one item more than there is, as the sizes of all the buffers show. */
function fitsNoBuffer({ accesses }: Trace, items: number): boolean {
  return accesses.every(
    ({ memory, size }) => memory.space !== "global" || (memory.extent?.value ?? 0) % (items * size) > 0,
  );
}

export function findShortGrid({ kernel, scenario }: Execution, traces: readonly BlockRun[]): ShortGrid[] {
  const { shape, accesses } = traces[0]!;
  if (shape.blockBasis & GUESSED || !accesses.some(({ memory }) => memory.space === "global")) return [];
  return AXES.flatMap((axis): ShortGrid[] => {
    const strides = traces.some(
      ({ builtIns, isCutShort }) => isCutShort || builtIns.has(`gridDim.${AXIS_NAMES[axis]}`),
    );
    const isLoneWorker =
      volume(shape.grid) * volume(shape.block) === 1 && !accesses.some(({ basis }) => basis & threadAxis(axis));
    if (strides || isLoneWorker || shape.gridBasis[axis] & GUESSED) return [];
    const rounding = scenario.rounding[axis];
    // In the first block, an index that counts tiles of another width looks like the thread's own.
    const guard = boundAlong(
      traces.filter(({ blockIndex }) => shape.grid[axis] === 1 || blockIndex[axis] > 0),
      axis,
    );
    const covered = shape.grid[axis] * shape.block[axis];
    const isRoundedDown = rounding?.direction === "down" && rounding.perBlock === shape.block[axis];
    const isMixedUp =
      rounding && guard && guard.limit > covered && isOfOtherLength(kernel, traces[0]!, rounding.work, guard.limit);
    // A chosen limit and a grid that was not computed from it need not belong together.
    const isGuardCredible =
      guard &&
      !(guard.basis & GUESSED) &&
      (!((guard.basis | shape.gridBasis[axis]) & NOT_OWN) ||
        scenario.isOfOneArray ||
        scenario.rounding.some((each) => each?.work === guard.limit) ||
        isMixedUp);
    const work = isGuardCredible
      ? guard.limit
      : isRoundedDown && !guard && !(shape.gridBasis[axis] & FROM_CALLER)
        ? rounding.work
        : 0;
    if (work === covered + 1 && fitsNoBuffer(traces[0]!, work)) return [];
    if (work <= covered || reachesAnEnd(traces, axis, work, covered, isMixedUp)) return [];
    return [
      {
        kind: "short-grid",
        axis,
        covered,
        work,
        guard: guard?.span,
        basis: (shape.gridBasis[axis] | (guard?.basis ?? 0)) & NOT_OWN,
      },
    ];
  });
}
