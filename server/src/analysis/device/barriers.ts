// Barriers that only part of a block reaches.
import type { Span } from "../../syntax/ir";
import { onceEach } from "../../source/remembering";
import { turnsOnLoadedData, type Path } from "../interpreter/state";
import { BLOCK_AXES, NOT_OWN } from "../values/basis";
import { Data, differs, inLane, isLanes } from "../values/lanes";
import type { Divergence } from "./faults";
import { certainOffset, laneCount, lanesOf, threadId, type Access, type Trace } from "./trace";

/** The outermost condition that turned the lane away. */
function conditionThatStops(path: Path, lane: number): Span | undefined {
  let span: Span | undefined;
  for (let step: Path | undefined = path; step && inLane(step.active, lane) === 0; step = step.parent) span = step.span;
  return span;
}

/** The offsets that are certainly stored to in each shared array. */
const storedIn = onceEach((trace: Trace) => {
  const stored = new Map<string, Set<number>>();
  for (const access of trace.accesses.filter(({ op, memory }) => op === "store" && memory.space === "shared")) {
    const offsets = stored.get(access.memory.key) ?? new Set();
    for (const lane of lanesOf(trace)) offsets.add(certainOffset(access, lane));
    offsets.delete(NaN);
    stored.set(access.memory.key, offsets);
  }
  return stored;
});

/** A lane that some data brings to the barrier, and one that it does not; -1 where there are none. */
function partedByData(trace: Trace, path: Path): [arrives: number, stays: number] {
  const { active, supposition, span } = path;
  if (supposition || trace.exits.length > 0) return [-1, -1];
  if (active instanceof Data && active.loadedFrom === "bound" && trace.testsOfLoaded.has(span))
    return [0, laneCount(trace) - 1];
  const isOpen = isLanes(active) && !active.includes(1) && active.some(Number.isNaN);
  return isOpen ? [active.findIndex(Number.isNaN), active.indexOf(0)] : [-1, -1];
}

/** Whether a thread may read an element of shared memory that none stores, though a block with no exits does. */
function readsGap(trace: Trace, first: Trace, exit: Span): boolean {
  const storesLater = ({ op, memory, calls, span, round }: Access): boolean =>
    op !== "load" && memory.space === "shared" && (!!round || (calls[0] ?? span).first > exit.first);
  if (![trace, first].some(({ accesses }) => accesses.some(storesLater))) return false;
  const isWhole = first.barriers.every(({ path: { active } }) => !isLanes(active) || !active.includes(0));
  return trace.accesses.some(({ op, memory: { key, space }, active, offset }) => {
    if (op === "store" || space !== "shared") return false;
    const [here, there] = [storedIn(trace).get(key), storedIn(first).get(key)];
    const isGap = (at: number): boolean =>
      Number.isNaN(at)
        ? !!here?.size && (!isWhole || (there?.size ?? 0) > here.size)
        : !here?.has(at) && (!isWhole || !!there?.has(at));
    return lanesOf(trace).some((lane) => inLane(active, lane) !== 0 && isGap(inLane(offset, lane)));
  });
}

/** In a block with no exits, the thread goes on to add its own element of shared memory to what all blocks share. */
function leavesShare(trace: Trace, first: Trace, exit: Span, lane: number): boolean {
  const isShare = ({ op, memory, basis, offset, active, span, calls }: Access, i: number): boolean => {
    const load = first.accesses[i - 1];
    const isFromShared = load?.memory.space === "shared" && isLanes(load.offset) && !(load.basis & BLOCK_AXES);
    return (
      op === "atomic" &&
      memory.space === "global" &&
      isFromShared &&
      isLanes(offset) &&
      !(basis & BLOCK_AXES) &&
      inLane(active, lane) !== 0 &&
      (calls[0] ?? span).first > exit.first
    );
  };
  return trace !== first && first.accesses.some(isShare);
}

export function findDivergence(trace: Trace, first: Trace): Divergence[] {
  let leavesGap: boolean | undefined;
  return trace.barriers.flatMap(({ span, calls, path, trust }): Divergence[] => {
    const { active } = path;
    const other =
      active instanceof Data && active.loadedFrom === "global" && turnsOnLoadedData(path)
        ? active.sources![0]!.findIndex((_, lane) => differs(active, 0, active, lane))
        : -1;
    const [arrives, stays] = other > 0 ? [0, other] : partedByData(trace, path);
    if (stays >= 0) {
      const [waiting, absent] = [threadId(trace, arrives), threadId(trace, stays)];
      return [
        {
          kind: "divergence",
          barrier: span,
          calls,
          waiting,
          absent,
          condition: path.span,
          dependsOnData: true,
          basis: trust & NOT_OWN,
        },
      ];
    }
    if (!isLanes(active) || !active.includes(1) || !active.includes(0)) return [];
    const exitOf = (lane: number): Span | undefined =>
      trace.exits.find(
        (exit) =>
          isLanes(exit.active) &&
          inLane(exit.active, lane) !== 0 &&
          exit.active.every((on, other) => on === 0 || active[other] !== 1),
      )?.span;
    const absent = active.indexOf(0);
    const exit = exitOf(absent);
    return [
      {
        kind: "divergence",
        barrier: span,
        calls,
        waiting: threadId(trace, active.indexOf(1)),
        absent: threadId(trace, absent),
        exit,
        leavesGap: exit && (leavesGap ??= readsGap(trace, first, exit) || leavesShare(trace, first, exit, absent)),
        condition: conditionThatStops(path, absent),
        basis: trust & NOT_OWN,
      },
    ];
  });
}

/** A barrier of the whole grid, in a kernel where some block comes to none. */
export function findGridDivergence(traces: readonly Trace[]): Divergence[] {
  const ofGrid = ({ barriers }: Trace): Trace["barriers"] => barriers.filter(({ reach }) => reach === "grid");
  const away = traces.find((trace) => !trace.isCutShort && ofGrid(trace).length === 0);
  const there =
    away && traces.find((trace) => ofGrid(trace).some(({ path }) => path.active === 1 && !path.supposition));
  if (!away || !there) return [];
  const { span: barrier, calls, trust } = ofGrid(there)[0]!;
  const [waiting, absent] = [threadId(there, 0), threadId(away, 0)];
  return trust & NOT_OWN ? [] : [{ kind: "divergence", barrier, calls, waiting, absent, basis: 0 }];
}
