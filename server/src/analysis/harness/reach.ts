// How far a whole call reaches into each buffer, from the blocks at the corners of its grids.
import { lastWhere } from "../../source/halving";
import { DEFAULT_SHARED_BYTES_PER_BLOCK } from "../architectures";
import { volume } from "../scenario";
import type { Dim3 } from "../summary";
import { AXES } from "../values/basis";
import { sizeOf } from "../values/types";
import { newUse, probe, type Probe, type ProbeOptions, type Started, type Use } from "./probe";
import type { Call } from "./subject";

/** Why a call cannot be made as it stands. */
export type Misfit =
  | { readonly kind: "overrun"; readonly array: string }
  | { readonly kind: "past-end"; readonly buffer: string; readonly index: number; readonly count: number }
  | { readonly kind: "misaligned"; readonly buffer: string }
  | { readonly kind: "race"; readonly buffer: string }
  | { readonly kind: "assertion" }
  | { readonly kind: "launch-bounds"; readonly limit: number }
  | { readonly kind: "shared"; readonly bytes: number };

export interface Reach {
  readonly uses: ReadonlyMap<string, Use>;
  readonly probes: readonly Probe[];
  readonly dynamicSharedBytes: number;
  readonly misfits: readonly Misfit[];
}

/** The most that the oldest GPUs which can be asked for more will give. */
const MOST_DYNAMIC_SHARED_BYTES = 64 * 1024;

function merge(into: Map<string, Use>, uses: ReadonlyMap<string, Use>): void {
  for (const [name, b] of uses) {
    const a = into.get(name) ?? newUse();
    into.set(name, {
      start: Math.min(a.start, b.start),
      end: Math.max(a.end, b.end),
      isRead: a.isRead || b.isRead,
      isWritten: a.isWritten || b.isWritten,
      atomic: a.atomic ?? b.atomic,
      isUntraced: a.isUntraced || b.isUntraced,
      isMisaligned: a.isMisaligned || b.isMisaligned,
      basis: a.basis | b.basis,
      storeBasis: a.storeBasis | b.storeBasis,
      stored: a.stored.size > 0 ? a.stored : b.stored,
    });
  }
}

/** The far corner, the ends of each axis, and where a loop over the grid takes its last item. */
function blocksBeyondFirst({ shape: { grid, block } }: Started, first: Probe): Dim3[] {
  const last = grid.map((blocks) => blocks - 1);
  const blocks = [last, ...AXES.map((axis) => [0, 0, 0].with(axis, last[axis]!))];
  const ends = AXES.map((axis) => {
    const limits = first.run.bounds.filter((each) => each.axis === axis && each.limit > block[axis]);
    const indices = limits.map(({ limit }) => Math.floor((limit - 1) / block[axis]) % grid[axis]);
    return indices.length > 0 ? [...new Set(indices)].slice(0, 3) : [last[axis]!];
  });
  for (const x of ends[0]!) for (const y of ends[1]!) for (const z of ends[2]!) blocks.push([x, y, z]);
  // Guards may leave the last block of an axis nothing to do.
  if (volume(grid) > 1 && first.run.bounds.length === 0) blocks.push(last.map((index) => Math.max(0, index - 1)));
  const distinct = new Map(blocks.map((index) => [index.join(), index as unknown as Dim3]));
  distinct.delete("0,0,0");
  return [...distinct.values()];
}

/** A grid may have more blocks than work. Then the last that touches what the second does reaches furthest. */
function lastBusyBlocks(started: Started, options: ProbeOptions, probed: readonly Probe[]): Dim3[] {
  const { grid } = started.shape;
  const buffersOf = ({ visits }: Probe): Set<string> => new Set([...visits.values()].map(({ buffer }) => buffer));
  const along = (axis: number, index: number): Dim3 => [0, 0, 0].with(axis, index) as unknown as Dim3;
  const ends = AXES.map((axis) => {
    const last = grid[axis] - 1;
    const end = probed.find(({ run }) => run.blockIndex.join() === along(axis, last).join());
    const lacking = end ? [...buffersOf(probed[0]!)].filter((buffer) => !buffersOf(end).has(buffer)) : [];
    const isBusy = (index: number): boolean => {
      const touched = buffersOf(probe(started, along(axis, index), options));
      return lacking.some((buffer) => touched.has(buffer));
    };
    return lacking.length > 0 && last > 1 && isBusy(1) ? lastWhere(1, last, isBusy) : last;
  });
  return ends.every((end, axis) => end === grid[axis]! - 1) ? [] : [ends as unknown as Dim3];
}

export function misfitsOf({ run, overrun, dynamicSharedBytes, uses }: Probe): Misfit[] {
  const staticBytes = run.sharedArrays.reduce((sum, { type }) => sum + (sizeOf(type) || 0), 0);
  const bytes = staticBytes + dynamicSharedBytes;
  const misfits: Misfit[] = [];
  if (volume(run.shape.block) > run.maxThreads) misfits.push({ kind: "launch-bounds", limit: run.maxThreads });
  if (run.hasFailedAssertion) misfits.push({ kind: "assertion" });
  if (staticBytes > DEFAULT_SHARED_BYTES_PER_BLOCK || bytes > MOST_DYNAMIC_SHARED_BYTES)
    misfits.push({ kind: "shared", bytes });
  if (overrun !== undefined) misfits.push({ kind: "overrun", array: overrun });
  for (const [buffer, { isMisaligned }] of uses) if (isMisaligned) misfits.push({ kind: "misaligned", buffer });
  return misfits;
}

/** @param inputs One set of options for each kind of data to try. */
export function reachOf(call: Call, inputs: readonly ProbeOptions[], blocks: "first" | "corners" = "corners"): Reach {
  const probes = call.launches.flatMap((started) =>
    inputs.flatMap((options) => {
      const first = probe(started, [0, 0, 0], options);
      if (blocks === "first") return [first];
      const corners = [first, ...blocksBeyondFirst(started, first).map((index) => probe(started, index, options))];
      return [...corners, ...lastBusyBlocks(started, options, corners).map((index) => probe(started, index, options))];
    }),
  );
  const uses = new Map<string, Use>();
  for (const each of [call, ...probes]) merge(uses, each.uses);
  if (probes.some(({ run }) => run.isCutShort)) for (const use of uses.values()) use.isUntraced = true;
  const misfits = [...new Map(probes.flatMap(misfitsOf).map((misfit) => [misfit.kind, misfit])).values()];
  const dynamicSharedBytes = Math.max(0, ...probes.map((each) => each.dynamicSharedBytes));
  return { uses, probes, dynamicSharedBytes, misfits };
}
