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
/** Within a block, an access whose first warps have met others harmlessly is not searched further. */
const MAX_MEETINGS = 160;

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

function partyOf({ trace, access, order }: Entry, lane: number): Party {
  return { trace, access, order, lane };
}

/**
 * Calls `meet` for each access of a unit of memory together with the first write of that unit by another thread,
 * until it returns true for that access.
 */
export function forEachMeeting(entries: readonly Entry[], meet: (writer: Party, other: Party) => boolean): void {
  const known = entries.filter(({ access: { range } }) => range[0] < range[1]);
  const writes = ["store", "atomic"].flatMap((op) => known.filter(({ access }) => access.op === op));
  let [unit, start, end] = [Infinity, Infinity, -Infinity];
  for (const { access } of known) unit = Math.min(unit, access.size);
  for (const { access } of writes) [start, end] = [Math.min(start, access.range[0]), Math.max(end, access.range[1])];
  const reads = known
    .filter(({ access: { op, range } }) => op === "load" && range[0] < end && range[1] > start)
    .filter((entry) => !readsOwnElement(entry, writes));
  if (reads.length === 0 && writes.length === 1 && isIncreasing(writes[0]!.access)) return;
  if (reads.length === 0 && writes.every(({ access }) => access.op === "atomic")) return;

  // Each holds a write's position and lane. The second serves the thread that made the first.
  const [firsts, seconds] = [new Map<number, number>(), new Map<number, number>()];
  const isOwn = (slot: number, trace: Trace, lane: number): boolean =>
    slot % LANE_SLOTS === lane && writes[Math.floor(slot / LANE_SLOTS)]!.trace === trace;
  const limit = known.every(({ trace }) => trace === known[0]!.trace) ? MAX_MEETINGS : Infinity;
  [...writes, ...reads].forEach((entry, position) => {
    const { access, trace } = entry;
    const isWrite = position < writes.length;
    const units = Math.min(Math.floor(access.size / unit), MAX_UNITS_PER_ACCESS);
    let meetings = 0;
    for (let lane = 0, lanes = laneCount(trace); lane < lanes && (isWrite || meetings < limit); lane++) {
      const first = Math.floor((certainOffset(access, lane) - start) / unit);
      for (let key = first; key < first + units; key++) {
        const earliest = firsts.get(key);
        const slot = earliest !== undefined && isOwn(earliest, trace, lane) ? seconds.get(key) : earliest;
        if (slot !== undefined && meetings < limit) {
          const writer = partyOf(writes[Math.floor(slot / LANE_SLOTS)]!, slot % LANE_SLOTS);
          meetings = meet(writer, partyOf(entry, lane)) ? limit : meetings + 1 / units;
        }
        if (!isWrite) continue;
        if (earliest === undefined) firsts.set(key, position * LANE_SLOTS + lane);
        else if (slot === earliest && !seconds.has(key)) seconds.set(key, position * LANE_SLOTS + lane);
      }
    }
  });
}
