// A rough measure of a kernel's time, good only for telling whether one part of it matters.
import { inLane, isLanes, type DeviceScalar } from "../../values/lanes";
import type { Tally } from "../tally";
import { laneCount, WARP_SIZE, type Access, type Trace } from "../trace";

/** What one thread does. The GPU overlaps the two, so the slower one sets the time. */
export interface Effort {
  readonly operations: number;
  /** Of global memory, leaving out what the whole block shares. */
  readonly bytes: number;
}

export function effortOf({ accesses }: Trace, tally: Tally): Effort {
  const own = accesses.filter(({ memory, offset }) => memory.space === "global" && typeof offset !== "number");
  // A thread that reads an element again finds it in a register or in the cache.
  const placeOf = (access: Access): unknown =>
    isLanes(access.offset) ? `${access.op} ${access.memory.key} ${access.offset[0]} ${access.offset[1]}` : access;
  const moved = groupedBy(own, placeOf).map(([first]) => first);
  return {
    operations: tally.weightOf(tally.work),
    bytes: moved.reduce((sum, access) => sum + access.size * tally.timesOf(access), 0),
  };
}

/** For each warp, how many of its threads pass the test. */
export function countsByWarp(trace: Trace, test: (lane: number) => boolean): number[] {
  const counts = Array.from({ length: Math.ceil(laneCount(trace) / WARP_SIZE) }, () => 0);
  for (let lane = 0; lane < laneCount(trace); lane++) if (test(lane)) counts[Math.floor(lane / WARP_SIZE)]!++;
  return counts;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}

/** How many threads may be running. */
export function possibleThreads(trace: Trace, active: DeviceScalar): number {
  return isLanes(active) ? sum(countsByWarp(trace, (lane) => inLane(active, lane) !== 0)) : laneCount(trace);
}

export function groupedBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): [Item, ...Item[]][] {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups.values()];
}
