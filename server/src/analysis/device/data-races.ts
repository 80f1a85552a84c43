// Races in which data decides the address, or which threads take part.
import { canCoincide } from "../interpreter/state";
import { volume } from "../scenario";
import { AXES, BLOCK_AXES, IDEMPOTENT, threadAxis } from "../values/basis";
import { Data, inLane, isLanes } from "../values/lanes";
import { constantOf } from "../values/scalar";
import type { Race } from "./faults";
import type { Entry } from "./meetings";
import { raceOf } from "./race-witness";
import { certainOffset, laneCount, lanesOf, WARP_SIZE } from "./trace";

/** An atomic or a store at an index that comes from data, while other threads touch every element of the array. */
export function racesThroughData(entries: readonly Entry[]): Race[] {
  const sweeps = entries.filter(
    ({ access: { range, size, op } }) => range[0] === 0 && range[1] > size && op !== "atomic",
  );
  const extent = entries[0]!.access.memory.extent?.value;
  if (!extent || !entries.some(({ access }) => access.range[1] === extent)) return [];
  return entries.flatMap((entry) => {
    const { access, trace } = entry;
    // With a thread's own index in it too, each warp may have a part of the array to itself.
    const isOwnPart = AXES.some((axis) => access.basis & threadAxis(axis));
    const isFromData = access.offset instanceof Data && access.offset.sources !== undefined && !isOwnPart;
    const sweep = sweeps.find((other) => canCoincide(other.access.supposition, access.supposition));
    if (!isFromData || !sweep || access.op === "load" || (access.op === "store" && sweep.access.op !== "load"))
      return [];
    const lanes = lanesOf(trace);
    const owner = lanes.find((lane) => certainOffset(sweep.access, lane) === 0);
    const isWarpInStep = access.epoch.warp !== sweep.access.epoch.warp || sweep.access.isVolatile;
    const lane = lanes.findLast(
      (lane) => inLane(access.active, lane) === 1 && lane !== owner && (lane >= WARP_SIZE || !isWarpInStep),
    );
    return owner === undefined || owner >= WARP_SIZE || lane === undefined
      ? []
      : [raceOf({ ...sweep, lane: owner }, { ...entry, lane }, 0)];
  });
}

/** Read, change and write back, where data picks the threads or the address, and threads must share an element. */
export function lostUpdates(entries: readonly Entry[]): Race[] {
  return entries.flatMap((entry) => {
    const { access, trace, order } = entry;
    const { op, offset, active, stored, memory, unit, supposition, isUpToData } = access;
    if (
      op !== "store" ||
      supposition ||
      !stored ||
      constantOf(stored.scalar) !== undefined ||
      stored.basis & IDEMPOTENT
    )
      return [];
    const isCounter = isUpToData && constantOf(offset) !== undefined;
    const threads = memory.space === "shared" ? laneCount(trace) : (laneCount(trace) * volume(trace.shape.grid)) / 2;
    const isHistogram =
      active === 1 &&
      offset instanceof Data &&
      offset.loadedFrom === "global" &&
      // Nobody keeps a table in shared memory for each thread's data to pick another element of.
      (threads >= (memory.extent?.value ?? NaN) / unit || (memory.space === "shared" && offset.sources?.length === 1));
    if (!isCounter && !isHistogram) return [];
    const load = entries.find(
      (other) =>
        other.access.op === "load" &&
        other.order < order &&
        (other.access.offset === offset || (!isCounter && other.access.span === access.span)),
    );
    const [a, b] = lanesOf(trace).filter(
      (lane) => inLane(active, lane) !== 0 && inLane(load?.access.active ?? 0, lane) !== 0,
    );
    if (b === undefined) return [];
    return [raceOf({ ...load!, lane: a! }, { ...entry, lane: b }, isCounter ? (offset as number) : 0)];
  });
}

/** Threads that data picks store their tickets, which all differ, in one place. */
export function lostTickets(entries: readonly Entry[]): Race[] {
  return entries.flatMap((entry) => {
    const { stored, offset, isUpToData, supposition, active } = entry.access;
    const isTicket = stored?.scalar instanceof Data && stored.scalar.loadedFrom === "ticket";
    const lanes =
      isTicket && isUpToData && !supposition && constantOf(offset) !== undefined ? laneCount(entry.trace) : 0;
    const [a, b] = Array.from({ length: lanes }, (_, lane) => lane).filter((lane) => inLane(active, lane) !== 0);
    return b === undefined ? [] : [raceOf({ ...entry, lane: a! }, { ...entry, lane: b }, offset as number)];
  });
}

/** One thread clears a flag that others, depending on their data, set. */
export function lostFlags(entries: readonly Entry[]): Race[] {
  const stores = entries.filter(
    ({ access: { stored, offset, supposition } }) =>
      stored && !supposition && constantOf(stored.scalar) !== undefined && constantOf(offset) !== undefined,
  );
  return stores.flatMap((setter) => {
    const { isUpToData, offset, stored, active } = setter.access;
    const clearer = stores.find(
      ({ access }) =>
        certainOffset(access, 0) === offset && access.stored!.scalar !== stored!.scalar && !access.isUpToData,
    );
    const isInBlock = laneCount(setter.trace) > WARP_SIZE && inLane(active, WARP_SIZE) !== 0;
    return isUpToData && clearer && isInBlock
      ? [raceOf({ ...clearer, lane: 0 }, { ...setter, lane: WARP_SIZE }, offset as number)]
      : [];
  });
}

/** The grid clears a buffer, a thread to an element, while threads of other blocks write where data or a ticket says. */
export function racesWithClearing(entries: readonly Entry[]): Race[] {
  const clears = entries.filter(
    ({ access: { op, stored, supposition, range } }) =>
      op === "store" && !supposition && range[0] < range[1] && constantOf(stored?.scalar ?? NaN) !== undefined,
  );
  const first = clears.find(({ access }) => access.range[0] === 0 && isLanes(access.offset));
  if (!first) return [];
  const extent = first.access.memory.extent?.value;
  const isWhole = clears.some(({ access }) => access.range[1] === extent);
  const other = entries.find(({ trace, access: { op, offset, supposition } }) => {
    const isFromData = offset instanceof Data && (offset.loadedFrom === "global" || offset.loadedFrom === "ticket");
    return (
      trace !== first.trace &&
      isFromData &&
      !supposition &&
      (op === "atomic" ? isWhole || !extent : op === "store" && isWhole)
    );
  });
  const lane = lanesOf(first.trace).find((each) => certainOffset(first.access, each) === 0)!;
  return other ? [raceOf({ ...first, lane }, { ...other, lane: 0 }, 0)] : [];
}

/** Blocks add what they have counted in shared memory to the same elements, each where its count is not 0. */
export function lostMerges(entries: readonly Entry[]): Race[] {
  const merges = entries.filter(
    ({ access: { op, isUpdate, isUpToData, active, basis, stored, supposition } }) =>
      op === "store" &&
      isUpdate &&
      isUpToData &&
      !supposition &&
      active instanceof Data &&
      active.loadedFrom === "shared" &&
      !(basis & BLOCK_AXES) &&
      (stored?.basis ?? 0) & BLOCK_AXES,
  );
  const [first] = merges;
  const offset = first ? inLane(first.access.offset, 0) : NaN;
  const other = merges.find(({ trace, access }) => trace !== first!.trace && inLane(access.offset, 0) === offset);
  return other ? [{ ...raceOf({ ...first!, lane: 0 }, { ...other, lane: 0 }, offset), dependsOnData: true }] : [];
}
