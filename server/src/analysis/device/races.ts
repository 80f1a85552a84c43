// Threads that meet on an address with nothing to order them.
import type { Span } from "../../syntax/ir";
import { canCoincide, type Path } from "../interpreter/state";
import { AXES, blockAxis, CALLERS_ARGUMENT, GUESSED, GUESSED_ARGUMENT, IDEMPOTENT, UNSIZED } from "../values/basis";
import { differs, inLane, isLanes } from "../values/lanes";
import { typeKey } from "../values/types";
import { lostFlags, lostMerges, lostTickets, lostUpdates, racesThroughData, racesWithClearing } from "./data-races";
import type { Race } from "./faults";
import { forEachMeeting, groupBy, type Entry, type Party } from "./meetings";
import { raceOf, reachOf } from "./race-witness";
import { certainOffset, type Access, type Trace } from "./trace";
import { areApartAcrossBranches } from "./warps";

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

/** The thread stores nothing from here on, and hands nothing to another, so what it reads makes no difference. */
function readsInVain({ trace, order, lane }: Party): boolean {
  if (trace.isCutShort || trace.writesAnywhere || trace.lastExchange > order) return false;
  const isStore = ({ op, memory, active }: Access): boolean =>
    op !== "load" && memory.space !== "local" && inLane(active, lane) !== 0;
  return trace.accesses.findLastIndex(isStore) < order && trace.accesses[order]!.round === undefined;
}

/** Values that were assumed, and that send an index out of its array, are not ones that the kernel is meant for. */
function isOverfilled(group: readonly Entry[]): boolean {
  return group.some(
    ({ access: { range, memory, basis, trust } }) =>
      (basis | trust) & (CALLERS_ARGUMENT | GUESSED_ARGUMENT) &&
      (range[0] < 0 || (memory.declared && range[1] > (memory.extent?.value ?? Infinity))),
  );
}

/** Looking at a value before trying an atomic on it is a common and harmless shortcut. */
function isPeek(atomic: Party, { access, trace }: Party): boolean {
  return (
    access.memory.space === "global" || trace.accesses.findIndex(({ span }) => span === access.span) < atomic.order
  );
}

/** What it supposes, beyond that the loops round it go on. */
function beyondLoops({ supposition, round }: Access): Path | undefined {
  const conditions = new Set<Span | undefined>();
  for (let each = round; each; each = each.outer)
    if (each.loop.kind === "loop") conditions.add(each.loop.condition?.span);
  let step = supposition;
  while (step?.span && conditions.has(step.span)) step = step.parent?.supposition;
  return step;
}

/** A loop whose bounds come from data is meant to run, so its inner loops do not rule out its next round. */
function canBothHappen(a: Access, b: Access): boolean {
  const outermost = (round: Access["round"]): object | undefined =>
    round?.outer ? outermost(round.outer) : round?.run;
  const shareLoop = a.round !== undefined && outermost(a.round) === outermost(b.round);
  return canCoincide(a.supposition, b.supposition) || (shareLoop && canCoincide(beyondLoops(a), beyondLoops(b)));
}

/** The thread adds 0, so a reader sees one value whichever of them comes first. */
function changesNothing({ access: { addend }, lane }: Party): boolean {
  return addend !== undefined && isLanes(addend) && addend[lane] === 0;
}

function isConflict(writer: Party, other: Party): boolean {
  const [a, b] = [writer.access, other.access];
  if ((a.basis | b.basis) & UNSIZED && typeKey(a.type) !== typeKey(b.type)) return false;
  if (writer.trace === other.trace && !canBothHappen(a, b)) return false;
  if (a.op === "atomic" && b.op === "atomic") return false;
  if (a.span === b.span && (a.stored?.basis ?? 0) & IDEMPOTENT) return false;
  if (b.op === "load" && changesNothing(writer)) return false;
  if (b.op === "load")
    return !(a.op === "atomic" ? isPeek(writer, other) : readsAgreedValue(writer, other)) && !readsInVain(other);
  return a.op !== b.op || storeDifferently(writer, other);
}

/** `volatile` marks code that relies on a warp running in step. */
function isOrderedInWarp({ access: a }: Party, { access: b }: Party): boolean {
  return a.epoch.warp !== b.epoch.warp || a.isVolatile || b.isVolatile;
}

/** At most one race for each access, between warps where there is one. */
function racesAmong(entries: readonly Entry[], counts: (a: Party, b: Party) => boolean): Race[] {
  const races = new Map<Access, Race>();
  forEachMeeting(entries, (writer, other) => {
    const reach = reachOf(writer, other);
    if (reach === "warp" && (races.has(other.access) || isOrderedInWarp(writer, other))) return false;
    if (!counts(writer, other) || !isConflict(writer, other)) return false;
    if (reach === "warp" && areApartAcrossBranches(writer, other)) return false;
    races.set(other.access, raceOf(writer, other));
    return reach !== "warp";
  });
  return [...races.values()];
}

/** @param hasOneSize As for global memory. */
export function findSharedRaces(trace: Trace, hasOneSize: boolean): Race[] {
  const groups = groupBy(
    [trace],
    "shared",
    hasOneSize ? 0 : GUESSED_ARGUMENT,
    ({ memory, epoch }) => `${memory.key} ${epoch.block}`,
  );
  return groups
    .filter((group) => !isOverfilled(group))
    .flatMap((group) => [...racesAmong(group, () => true), ...racesThroughData(group), ...lostUpdates(group)]);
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
  const across = [
    ...acrossBlocks
      .filter(overlapsAcrossBlocks)
      .flatMap((group) => racesAmong(group, (a, b) => a.trace !== b.trace && isCertain(a, b))),
    ...acrossBlocks.flatMap(racesWithClearing),
    ...acrossBlocks.flatMap(lostMerges),
  ];
  const within = withinBlock.flatMap((group) => [
    ...racesAmong(group, isCertain),
    ...lostUpdates(group),
    ...lostFlags(group),
    ...lostTickets(group),
  ]);
  // The first at each place is told, and one inside a block that is known needs no guess at the grid.
  const { gridBasis, blockBasis } = traces[0]!.shape;
  const isSurerWithin = gridBasis.some((basis) => basis & GUESSED) && !(blockBasis & GUESSED);
  return isSurerWithin ? [...within, ...across] : [...across, ...within];
}
