// How much of its data a launch reaches.
import type { Scenario } from "../scenario";
import { AXES, AXIS_NAMES, blockAxis, FROM_CALLER, GUESSED, NOT_OWN, threadAxis, type Axis } from "../values/basis";
import { Data } from "../values/lanes";
import type { ShortGrid } from "./faults";
import { isFlat, type ByteRange, type IndexBound, type Trace } from "./trace";

/** What the blocks that were run did with one buffer. A range that could not be followed is endless. */
export interface Footprint {
  readonly touched: ByteRange;
  readonly written?: ByteRange;
  /** Some thread certainly accesses it. */
  readonly isCertain: boolean;
}

function union(a: ByteRange | undefined, b: ByteRange): ByteRange {
  return a ? [Math.min(a[0], b[0]), Math.max(a[1], b[1])] : b;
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
        touched: union(known?.touched, range),
        written: access.op === "load" ? known?.written : union(known?.written, range),
        isCertain: known?.isCertain || (!access.supposition && !(access.active instanceof Data)),
      });
    }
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
    if (strides || shape.gridBasis[axis] & GUESSED) return [];
    const rounding = scenario.rounding[axis];
    const guard = boundAlong(traces, axis);
    const covered = shape.grid[axis] * shape.block[axis];
    const isRoundedDown = rounding?.direction === "down" && rounding.perBlock === shape.block[axis];
    // A chosen limit and a grid that was not computed from it need not belong together.
    const isGuardCredible =
      guard &&
      !(guard.basis & GUESSED) &&
      (!((guard.basis | shape.gridBasis[axis]) & NOT_OWN) ||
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
