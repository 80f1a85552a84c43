// Accesses that leave their array.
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
import { touchOf, type DeviceFault, type Overrun } from "./faults";
import { certainOffset, laneCount, threadId, type Access, type Shape, type Trace } from "./trace";

function firstLane(trace: Trace, test: (lane: number) => boolean): number | undefined {
  for (let lane = 0; lane < laneCount(trace); lane++) if (test(lane)) return lane;
  return undefined;
}

function unguardedAxes({ basis, guards }: Access, { shape }: Trace): Axis[] {
  const bitsOf = (axis: Axis): number =>
    shape.grid[axis] > 1 ? blockAxis(axis) : shape.block[axis] > 1 ? threadAxis(axis) : 0;
  return AXES.filter((axis) => basis & bitsOf(axis) && !(guards & bitsOf(axis)));
}

/** Whether the access and the extent rest on values that belong together. */
export function isCredible({
  memory,
  basis,
  trust,
  localTrust,
  round,
  supposition,
  type,
  isCollective,
}: Access): boolean {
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
    if (access.range[0] >= 0 && access.range[1] <= extent) return [];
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
