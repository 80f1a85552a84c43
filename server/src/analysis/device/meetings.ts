// Finds the threads whose accesses fall on the same bytes.
import { OVERFLOWED, type Basis } from "../values/basis";
import { isLanes } from "../values/lanes";
import { byteRange, certainOffset, laneCount, type Access, type Trace } from "./trace";

/** One thread's part in an access. */
export interface Party {
  readonly trace: Trace;
  readonly access: Access;
  /** The access's place in its block's trace. */
  readonly order: number;
  readonly lane: number;
}

export type Entry = Omit<Party, "lane">;

const LANE_SLOTS = 1024;
const MAX_UNITS_PER_ACCESS = 16;

/** A write that data decides on happens for some data. A `volatile` flag is meant to be polled. */
function asIfTaken(access: Access): Access {
  const { active, offset, isUpToData, isVolatile } = access;
  if (!isUpToData || (isVolatile && !isLanes(offset))) return access;
  const taken = isLanes(active) ? active.map((on) => Number(on !== 0)) : 1;
  return { ...access, active: taken, range: byteRange(offset, taken, access.size) };
}

export function groupBy(
  traces: readonly Trace[],
  space: string,
  distrusted: Basis,
  keyOf: (access: Access) => string,
): Entry[][] {
  const groups = new Map<string, Entry[]>();
  for (const trace of traces) {
    trace.accesses.forEach((recorded, order) => {
      const access = space === "shared" ? asIfTaken(recorded) : recorded;
      const { memory, basis } = access;
      if (memory.space !== space || !memory.key || basis & (OVERFLOWED | distrusted)) return;
      const key = keyOf(access);
      const group = groups.get(key);
      if (group) group.push({ trace, access, order });
      else groups.set(key, [{ trace, access, order }]);
    });
  }
  return [...groups.values()].filter((group) => group.some(({ access }) => access.op !== "load"));
}

/** Each thread's element lies past the one before it, so no two share one. */
function isIncreasing({ offset, size }: Access): boolean {
  if (!isLanes(offset)) return false;
  for (let lane = 1; lane < offset.length; lane++) if (!(offset[lane]! >= offset[lane - 1]! + size)) return false;
  return true;
}

/** The load of `a[i] += x`, in a group with no other store. */
function readsOwnElement({ access, trace }: Entry, writes: readonly Entry[]): boolean {
  const [write] = writes;
  return (
    writes.length === 1 &&
    write!.trace === trace &&
    write!.access.offset === access.offset &&
    write!.access.size === access.size &&
    isIncreasing(access)
  );
}

/** Calls `meet` for each access of a unit of memory together with the first write of that unit. */
export function forEachMeeting(entries: readonly Entry[], meet: (writer: Party, other: Party) => boolean): void {
  const known = entries.filter(({ access: { range } }) => range[0] < range[1]);
  const unit = Math.min(...known.map(({ access }) => access.size));

  const writes = ["store", "atomic"].flatMap((op) => known.filter(({ access }) => access.op === op));
  const [start, end] = [
    Math.min(...writes.map(({ access }) => access.range[0])),
    Math.max(...writes.map(({ access }) => access.range[1])),
  ];
  const reads = known.filter(({ access: { op, range } }) => op === "load" && range[0] < end && range[1] > start);
  const writers = new Map<number, number>();
  const distinct = [...writes, ...reads.filter((entry) => !readsOwnElement(entry, writes))];
  if (distinct.length === 1 && isIncreasing(distinct[0]!.access)) return;
  distinct.forEach((entry, position) => {
    const { access, trace } = entry;
    const units = Math.min(Math.floor(access.size / unit), MAX_UNITS_PER_ACCESS);
    let isSettled = false;
    for (let lane = 0, lanes = laneCount(trace); lane < lanes; lane++) {
      const first = Math.floor((certainOffset(access, lane) - start) / unit);
      for (let key = first; key < first + units; key++) {
        const slot = writers.get(key);
        if (slot !== undefined && !isSettled) {
          const writer = writes[Math.floor(slot / LANE_SLOTS)]!;
          const isSelf = writer.trace === trace && slot % LANE_SLOTS === lane;
          if (!isSelf) isSettled = meet({ ...writer, lane: slot % LANE_SLOTS }, { ...entry, lane });
        }
        if (access.op !== "load" && slot === undefined) writers.set(key, position * LANE_SLOTS + lane);
      }
    }
  });
}
