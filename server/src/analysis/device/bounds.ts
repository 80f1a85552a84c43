// Accesses that leave their array.
import type { FunctionDeclaration } from "../../syntax/ir";
import { namesIn } from "../interpreter/shapes";
import { volume, type Scenario } from "../scenario";
import {
  AXES,
  blockAxis,
  CHOSEN,
  FROM_CALLER,
  GUESSED,
  NOT_OWN,
  OVERFLOWED,
  threadAxis,
  UNSIZED,
  type Axis,
} from "../values/basis";
import { inLane } from "../values/lanes";
import { typeKey } from "../values/types";
import type { BlockRun } from "./execution";
import { siteOf, touchOf, type DeviceFault, type Overrun } from "./faults";
import { certainOffset, isFlat, laneCount, threadId, threadOfLane, type Access, type Shape, type Trace } from "./trace";

/** The names that people give to a length. Only used for a parameter that the kernel never reads. */
const LENGTH_NAME =
  /^(n|m|k|ne|len|length|size|count|total|rows|cols|width|height|numel)$|^(num|total)_?\w+s$|^(n|num|total|max)_?[a-z]*(elem\w*|items|points|particles|rows|cols|pixels|values|samples|nodes|x|y)$|(size|count|len|length)$/i;

function firstLane(trace: Trace, test: (lane: number) => boolean): number | undefined {
  for (let lane = 0; lane < laneCount(trace); lane++) if (test(lane)) return lane;
  return undefined;
}

function unguardedAxes({ basis, guards }: Access, { shape }: Trace): Axis[] {
  const bitsOf = (axis: Axis): number =>
    shape.block[axis] > 1 ? threadAxis(axis) : shape.grid[axis] > 1 ? blockAxis(axis) : 0;
  return AXES.filter((axis) => basis & bitsOf(axis) && !(guards & bitsOf(axis)));
}

/** Whether the access and the extent rest on values that belong together. */
function isCredible({ memory, basis, trust, localTrust, round, supposition, type, isCollective }: Access): boolean {
  const { extent, element, space } = memory;
  if (!extent || supposition || isCollective || basis & OVERFLOWED) return false;
  if ((basis | extent.basis) & UNSIZED && !(element && typeKey(element) === typeKey(type) && extent.basis & UNSIZED))
    return false;
  if ((basis | extent.basis) & GUESSED) return false;
  // An array of fixed size says which values the program allows; a chosen one proves nothing against it.
  if (extent.basis & CHOSEN)
    return !(trust & GUESSED) && (space === "global" || !((basis | extent.basis) & FROM_CALLER));
  return !((basis | (round?.basis ?? 0) | (space === "global" ? trust : localTrust)) & NOT_OWN);
}

/** Whether the launch has threads to spare. If it has none, the index is wrong and no guard is missing. */
function hasSurplus({ rounding }: Scenario, { grid, block }: Shape, elements: number): boolean {
  return (
    rounding.some((each) => each?.direction === "up" && each.work % each.perBlock !== 0) ||
    volume(grid) * volume(block) > elements
  );
}

export function findOverruns(scenario: Scenario, trace: Trace): Overrun[] {
  return trace.accesses.flatMap((access) => {
    if (!isCredible(access)) return [];
    const { value: extent, basis } = access.memory.extent!;
    const lane = firstLane(trace, (lane) => {
      const offset = certainOffset(access, lane);
      return offset < 0 || offset + access.size > extent;
    });
    if (lane === undefined) return [];
    const offset = certainOffset(access, lane);
    return {
      kind: "overrun",
      touch: touchOf(access, threadId(trace, lane), offset < 0 ? offset : Math.max(offset, extent)),
      length: Math.floor(extent / access.unit),
      unguarded:
        offset >= 0 && access.memory.space === "global" && hasSurplus(scenario, trace.shape, extent / access.size)
          ? unguardedAxes(access, trace)
          : [],
      basis: (access.basis | access.trust | basis) & NOT_OWN,
    };
  });
}

export function findIndexOverflows(trace: Trace): DeviceFault[] {
  return [...trace.overflows].flatMap(([position, { values, type, span }]): DeviceFault[] => {
    const access = trace.accesses.slice(position).find(({ basis }) => basis & OVERFLOWED);
    if (!access || access.supposition || (access.basis | access.trust) & NOT_OWN) return [];
    const limit = type === "int" ? 2 ** 31 : 2 ** 32;
    const lane = firstLane(trace, (lane) => inLane(access.active, lane) === 1 && inLane(values, lane) >= limit);
    if (lane === undefined) return [];
    const touch = touchOf(access, threadId(trace, lane), certainOffset(access, lane));
    return [{ kind: "index-overflow", touch, type, wanted: inLane(values, lane), computed: span, basis: 0 }];
  });
}

/** A thread at or past `work` along the axis, whose access lies past that of every thread with work. */
function surplusLane(trace: Trace, access: Access, axis: Axis, work: number, perThread: number): number | undefined {
  const { block } = trace.shape;
  const positionOf = (lane: number): number =>
    (trace.blockIndex[axis] * block[axis] + threadOfLane(block, lane)[axis]) * perThread;
  const lanes = Array.from({ length: laneCount(trace) }, (_, lane) => lane).filter(
    (lane) => certainOffset(access, lane) >= 0,
  );
  const offsetsAt = (position: number): number[] =>
    lanes.filter((lane) => positionOf(lane) === position).map((lane) => certainOffset(access, lane));
  const firstSurplus = Math.ceil(work / perThread) * perThread;
  const furthest = Math.max(
    ...lanes.filter((lane) => positionOf(lane) < work).map((lane) => certainOffset(access, lane)),
  );
  const step = offsetsAt(firstSurplus)[0]! - offsetsAt(firstSurplus - perThread)[0]!;
  const lane = lanes.find((lane) => positionOf(lane) >= work && certainOffset(access, lane) > furthest);
  if (lane === undefined || !(step > 0)) return undefined;
  // Where a thread takes several items, only the plainest indexing shows that they are the ones the grid counts.
  const isPlain = isFlat(trace.shape) && certainOffset(access, lane) * perThread === positionOf(lane) * step;
  return (perThread === 1 ? certainOffset(access, lane) >= (work - 1) * step : isPlain) ? lane : undefined;
}

function ignoredLengths(kernel: FunctionDeclaration, run: BlockRun): string[] {
  const used = namesIn(kernel.body!);
  return [...run.integers.keys()].filter((name) => name && !used.has(name) && LENGTH_NAME.test(name));
}

/** Unguarded accesses of the last block to buffers whose size is not known. */
export function findSurplus(kernel: FunctionDeclaration, scenario: Scenario, last: BlockRun): DeviceFault[] {
  const ignored = ignoredLengths(kernel, last);
  const { block, gridBasis } = last.shape;
  return last.accesses.flatMap((access): DeviceFault[] => {
    if (access.memory.space !== "global" || access.supposition || !access.memory.key) return [];
    for (const axis of unguardedAxes(access, last)) {
      if (!(access.basis & blockAxis(axis)) || !(access.basis & threadAxis(axis))) continue;
      const rounding = scenario.rounding[axis]?.direction === "up" ? scenario.rounding[axis] : undefined;
      const ignoredLength = ignored.find((name) => !rounding || last.integers.get(name)!.scalar === rounding.work);
      const length = ignoredLength === undefined ? undefined : last.integers.get(ignoredLength)!;
      const isLaunchKnown = !(gridBasis[axis] & GUESSED);
      // A tiled kernel with no guard at all expects whole tiles; one that guards another axis has forgotten this one.
      const isLengthOfAxis = isFlat(last.shape) || AXES.some((other) => access.guards & threadAxis(other));
      const work =
        rounding?.work ?? (length && !isLaunchKnown && isLengthOfAxis ? (length.scalar as number) : undefined);
      const perThread = rounding ? rounding.perBlock / block[axis] : 1;
      if (work === undefined || !Number.isInteger(perThread)) continue;

      if (rounding && work % rounding.perBlock === 0 && perThread === 1 && !(gridBasis[axis] & NOT_OWN)) {
        return [{ kind: "exact-fit", site: siteOf(access), axis, work, basis: 0 }];
      }
      const lane = isCredible(access) ? undefined : surplusLane(last, access, axis, work, perThread);
      if (lane === undefined) continue;
      const touch = touchOf(access, threadId(last, lane), certainOffset(access, lane));
      return [
        {
          kind: "surplus",
          touch,
          axis,
          work,
          ignoredLength,
          basis: (access.basis | gridBasis[axis] | (length?.basis ?? 0)) & NOT_OWN,
        },
      ];
    }
    return [];
  });
}
