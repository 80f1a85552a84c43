// How much of its data a launch reaches.
import { volume, type Scenario } from "../scenario";
import { AXES, AXIS_NAMES, blockAxis, FROM_CALLER, GUESSED, NOT_OWN, threadAxis, type Axis } from "../values/basis";
import { Data, isLanes } from "../values/lanes";
import { hull, type ByteRange } from "../values/ranges";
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

/** Whether some buffer that is large enough to hold the work is reached up to its end. */
function reachesAnEnd(traces: readonly Trace[], axis: Axis, work: number, covered: number): boolean {
  return traces.some((trace) =>
    trace.accesses.some((access) => {
      if (
        access.memory.space !== "global" ||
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

export function findShortGrid(scenario: Scenario, traces: readonly Trace[]): ShortGrid[] {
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
    // A chosen limit and a grid that was not computed from it need not belong together.
    const isGuardCredible =
      guard &&
      !(guard.basis & GUESSED) &&
      (!((guard.basis | shape.gridBasis[axis]) & NOT_OWN) ||
        scenario.isOfOneArray ||
        scenario.rounding.some((each) => each?.work === guard.limit));
    const work = isGuardCredible
      ? guard.limit
      : isRoundedDown && !guard && !(shape.gridBasis[axis] & FROM_CALLER)
        ? rounding.work
        : 0;
    if (work <= covered || reachesAnEnd(traces, axis, work, covered)) return [];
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
