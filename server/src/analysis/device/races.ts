// Threads that meet on an address with nothing to order them.
import type { Span } from "../../syntax/ir";
import type { Round } from "../interpreter/machine";
import { canCoincide } from "../interpreter/state";
import { volume } from "../scenario";
import { AXES, blockAxis, CALLERS_ARGUMENT, GUESSED_ARGUMENT, NOT_OWN, threadAxis, UNSIZED } from "../values/basis";
import { Data, differs, inLane } from "../values/lanes";
import { constantOf } from "../values/scalar";
import { typeKey } from "../values/types";
import { touchOf, type Race } from "./faults";
import { forEachMeeting, groupBy, type Entry, type Party } from "./meetings";
import { certainOffset, laneCount, threadId, WARP_SIZE, type Access, type Trace } from "./trace";

function storeDifferently(a: Party, b: Party): boolean {
  const [x, y] = [a.access.stored, b.access.stored];
  if (!x || !y || a.access.isUpToData || b.access.isUpToData) return false;
  if (a.trace === b.trace && a.access !== b.access && a.access.span !== b.access.span) {
    // Two different statements agree only if both store one known number.
    return !(inLane(x.scalar, a.lane) === inLane(y.scalar, b.lane)) && x.scalar !== y.scalar;
  }
  if (differs(x.scalar, a.lane, y.scalar, b.lane)) return true;
  // Each block stores its own result, at an address that does not depend on the block.
  const isUnknown = Number.isNaN(inLane(x.scalar, a.lane));
  return (
    isUnknown &&
    AXES.some(
      (axis) => a.trace.blockIndex[axis] !== b.trace.blockIndex[axis] && x.basis & ~a.access.basis & blockAxis(axis),
    )
  );
}

/** The thread has itself stored the value that it now reads, as have all the others. */
function readsAgreedValue(writer: Party, reader: Party): boolean {
  const own = reader.trace.accesses[writer.order];
  const hasStored =
    own?.span === writer.access.span && certainOffset(own, reader.lane) === certainOffset(reader.access, reader.lane);
  return writer.order < reader.order && hasStored && writer.access.op === "store";
}

/** Looking at a value before trying an atomic on it is a common and harmless shortcut. */
function isPeek(atomic: Party, { access, trace }: Party): boolean {
  return (
    access.memory.space === "global" || trace.accesses.findIndex(({ span }) => span === access.span) < atomic.order
  );
}

function isConflict(writer: Party, other: Party): boolean {
  const [a, b] = [writer.access, other.access];
  if ((a.basis | b.basis) & UNSIZED && typeKey(a.type) !== typeKey(b.type)) return false;
  if (writer.trace === other.trace && !canCoincide(a.supposition, b.supposition)) return false;
  if (a.op === "atomic" && b.op === "atomic") return false;
  if (b.op === "load") return a.op === "atomic" ? !isPeek(writer, other) : !readsAgreedValue(writer, other);
  return a.op !== b.op || storeDifferently(writer, other);
}

function reachOf(a: Party, b: Party): Race["reach"] {
  if (a.trace !== b.trace) return "grid";
  return Math.floor(a.lane / WARP_SIZE) === Math.floor(b.lane / WARP_SIZE) ? "warp" : "block";
}

/** `volatile` marks code that relies on a warp running in step. */
function isOrderedInWarp({ access: a }: Party, { access: b }: Party): boolean {
  return a.epoch.warp !== b.epoch.warp || a.isVolatile || b.isVolatile;
}

function loopBetween(first: Access, second: Access): Span | undefined {
  for (let a: Round | undefined = first.round; a; a = a.outer) {
    for (let b: Round | undefined = second.round; b; b = b.outer)
      if (a.run === b.run && a.number !== b.number) return a.loop.span;
  }
  return undefined;
}

function raceOf(a: Party, b: Party, offset?: number): Race {
  const [first, second] = a.order <= b.order ? [a, b] : [b, a];
  const touch = ({ access, trace, lane }: Party): Race["first"] =>
    touchOf(access, threadId(trace, lane), offset ?? certainOffset(access, lane));
  return {
    kind: "race",
    first: touch(first),
    second: touch(second),
    reach: reachOf(a, b),
    acrossRoundsOf: a.trace === b.trace ? loopBetween(first.access, second.access) : undefined,
    isGuarded: AXES.some((axis) => a.access.guards & b.access.guards & threadAxis(axis)),
    dependsOnData: offset !== undefined || a.access.isUpToData || b.access.isUpToData,
    basis: (a.access.basis | b.access.basis | a.access.trust | b.access.trust) & NOT_OWN,
  };
}

/** At most one race for each access, between warps where there is one. */
function racesAmong(entries: readonly Entry[], counts: (a: Party, b: Party) => boolean): Race[] {
  const races = new Map<Access, Race>();
  forEachMeeting(entries, (writer, other) => {
    const reach = reachOf(writer, other);
    if (reach === "warp" && (races.has(other.access) || isOrderedInWarp(writer, other))) return false;
    if (!counts(writer, other) || !isConflict(writer, other)) return false;
    races.set(other.access, raceOf(writer, other));
    return reach !== "warp";
  });
  return [...races.values()];
}

/** An atomic at an index that comes from data, while other threads touch every element of the array. */
function racesThroughData(entries: readonly Entry[]): Race[] {
  const sweeps = entries.filter(
    ({ access: { range, size, op } }) => range[0] === 0 && range[1] > size && op !== "atomic",
  );
  const extent = entries[0]!.access.memory.extent?.value;
  if (!extent || !entries.some(({ access }) => access.range[1] === extent)) return [];
  return entries.flatMap((entry) => {
    const { access, trace } = entry;
    const isFromData = access.offset instanceof Data && access.offset.sources !== undefined;
    const sweep = sweeps.find((other) => canCoincide(other.access.supposition, access.supposition));
    if (!isFromData || !sweep || access.op !== "atomic") return [];
    const lanes = Array.from({ length: laneCount(trace) }, (_, lane) => lane);
    const owner = lanes.find((lane) => certainOffset(sweep.access, lane) === 0);
    const lane = lanes.findLast((lane) => inLane(access.active, lane) === 1 && lane >= WARP_SIZE);
    return owner === undefined || owner >= WARP_SIZE || lane === undefined
      ? []
      : [raceOf({ ...sweep, lane: owner }, { ...entry, lane }, 0)];
  });
}

/** Read, change and write back, where data picks the threads or the address, and threads must share an element. */
function lostUpdates(entries: readonly Entry[]): Race[] {
  return entries.flatMap((entry) => {
    const { access, trace, order } = entry;
    const { op, offset, active, stored, memory, unit, supposition, isUpToData } = access;
    if (op !== "store" || supposition || !stored || constantOf(stored.scalar) !== undefined) return [];
    const isCounter = isUpToData && constantOf(offset) !== undefined;
    const threads = memory.space === "shared" ? laneCount(trace) : (laneCount(trace) * volume(trace.shape.grid)) / 2;
    const isHistogram =
      active === 1 &&
      offset instanceof Data &&
      offset.loadedFrom === "global" &&
      threads >= (memory.extent?.value ?? NaN) / unit;
    if (!isCounter && !isHistogram) return [];
    const load = entries.find(
      (other) =>
        other.access.op === "load" &&
        other.order < order &&
        (isCounter ? other.access.offset === offset : other.access.span === access.span),
    );
    const [a, b] = Array.from({ length: laneCount(trace) }, (_, lane) => lane).filter(
      (lane) => inLane(active, lane) !== 0 && inLane(load?.access.active ?? 0, lane) !== 0,
    );
    if (b === undefined) return [];
    return [raceOf({ ...load!, lane: a! }, { ...entry, lane: b }, isCounter ? (offset as number) : 0)];
  });
}

/** @param hasOneSize As for global memory. */
export function findSharedRaces(trace: Trace, hasOneSize: boolean): Race[] {
  const groups = groupBy(
    [trace],
    "shared",
    hasOneSize ? 0 : GUESSED_ARGUMENT,
    ({ memory, epoch }) => `${memory.key} ${epoch.block}`,
  );
  return groups.flatMap((group) => [
    ...racesAmong(group, () => true),
    ...racesThroughData(group),
    ...lostUpdates(group),
  ]);
}

function overlapsAcrossBlocks(entries: readonly Entry[]): boolean {
  return entries.some(
    (a) =>
      a.access.op !== "load" &&
      entries.some(
        (b) => a.trace !== b.trace && a.access.range[0] < b.access.range[1] && b.access.range[0] < a.access.range[1],
      ),
  );
}

/** @param hasOneSize With several sizes out of sight, one may be a pitch that is tied to the others. */
export function findGlobalRaces(traces: readonly Trace[], hasOneSize: boolean): Race[] {
  if (traces.some((trace) => trace.hasCustomSynchronisation)) return [];
  const isCertain = (a: Party, b: Party): boolean => !a.access.supposition && !b.access.supposition;
  const distrusted = hasOneSize ? 0 : GUESSED_ARGUMENT | CALLERS_ARGUMENT;
  const withinBlock = groupBy(
    traces.slice(0, 1),
    "global",
    distrusted,
    ({ memory, epoch }) => `${memory.key} ${epoch.block}`,
  );
  const acrossBlocks =
    traces.length > 1
      ? groupBy(traces, "global", distrusted, ({ memory, epoch }) => `${memory.key} ${epoch.grid}`)
      : [];
  return [
    ...acrossBlocks
      .filter(overlapsAcrossBlocks)
      .flatMap((group) => racesAmong(group, (a, b) => a.trace !== b.trace && isCertain(a, b))),
    ...withinBlock.flatMap((group) => [...racesAmong(group, isCertain), ...lostUpdates(group)]),
  ];
}
