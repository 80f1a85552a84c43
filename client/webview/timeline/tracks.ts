// The trace's events, arranged so that drawing and pointing cost by the pixel and not by the event.
import { coverage, isGpuWork, rowLabel, type Operation, type Trace } from "../../../toolchain/api";
import type { Span } from "./viewport";

/** Events that follow one another, in order of start. */
export interface Strip {
  readonly events: number[];
  readonly starts: number[];
  /** The latest end so far. It never falls, so it can be searched even where events overlap. */
  readonly reach: number[];
  /** The time spent in all the events before each one, and last in all of them. */
  readonly busyBefore: number[];
}

/** A row of the trace. Events that overlap within it, as nested ranges do, go to further strips. */
export interface Track {
  readonly label: string;
  readonly strips: Strip[];
}

const MOST_STRIPS = 6;

export function tracksOf(trace: Trace): Track[] {
  const { rows, operations, events } = trace;
  const stripsOfRow = rows.map((): Strip[] => []);
  events.startNs.forEach((start, event) => {
    const strips = stripsOfRow[events.row[event]!]!;
    const operation = operations[events.operation[event]!]!;
    const duration = events.durationNs[event]!;
    let level = operation.kind === "range" ? Math.min(operation.depth, MOST_STRIPS - 1) : 0;
    while (level < MOST_STRIPS - 1 && (strips[level]?.reach.at(-1) ?? -Infinity) > start) level++;
    const strip = (strips[level] ??= { events: [], starts: [], reach: [], busyBefore: [0] });
    strip.events.push(event);
    strip.starts.push(start);
    strip.reach.push(Math.max(start + duration, strip.reach.at(-1) ?? -Infinity));
    strip.busyBefore.push(strip.busyBefore.at(-1)! + duration);
  });
  return rows.flatMap((row, index) => {
    const strips = stripsOfRow[index]!.filter(Boolean);
    return strips.length ? [{ label: rowLabel(row, trace), strips }] : [];
  });
}

/** The index of the first of some rising values that is greater than `value`; their length if none is. */
export function firstAbove(values: readonly number[], value: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle]! > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The position in a strip of the event at a moment, or else of the nearest one, and how far off that is. */
export function nearestIn({ starts, reach }: Strip, ns: number): { position: number; distanceNs: number } {
  const next = firstAbove(reach, ns);
  const toNext = next < starts.length ? Math.max(starts[next]! - ns, 0) : Infinity;
  const toPrevious = next > 0 ? ns - reach[next - 1]! : Infinity;
  return toNext <= toPrevious ? { position: next, distanceNs: toNext } : { position: next - 1, distanceNs: toPrevious };
}

export function operationOf({ operations, events }: Trace, event: number): Operation {
  return operations[events.operation[event]!]!;
}

export function spanOf({ events }: Trace, event: number): Span {
  return { from: events.startNs[event]!, to: events.startNs[event]! + events.durationNs[event]! };
}

export function wholeSpan(tracks: readonly Track[], wallNs: number): Span {
  const ends = tracks.flatMap(({ strips }) => strips.map(({ reach }) => reach.at(-1)!));
  return { from: 0, to: ends.reduce((a, b) => Math.max(a, b), Math.max(wallNs, 1)) };
}

/** From the GPU's first work to its last. Starting CUDA usually takes far longer, and would squeeze it out of sight. */
export function gpuSpan(trace: Trace): Span | undefined {
  const { firstNs, lastNs } = coverage(trace, isGpuWork);
  return lastNs > firstNs ? { from: firstNs, to: lastNs } : undefined;
}
