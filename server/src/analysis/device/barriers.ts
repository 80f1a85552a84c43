// Barriers that only part of a block reaches.
import type { Span } from "../../syntax/ir";
import { onceEach } from "../interpreter/shapes";
import { turnsOnLoadedData, type Path } from "../interpreter/state";
import { NOT_OWN } from "../values/basis";
import { Data, differs, inLane, isLanes } from "../values/lanes";
import type { Divergence } from "./faults";
import { certainOffset, laneCount, threadId, type Trace } from "./trace";

/** The outermost condition that turned the lane away. */
function conditionThatStops(path: Path, lane: number): Span | undefined {
  let span: Span | undefined;
  for (let step: Path | undefined = path; step && inLane(step.active, lane) === 0; step = step.parent) span = step.span;
  return span;
}

/** Whether some thread may read an element of shared memory that no thread stores. */
const readsUnstored = onceEach((trace: Trace) => {
  const stored = new Map<object, Set<number>>();
  const shared = trace.accesses.filter(({ memory }) => memory.space === "shared");
  const lanes = Array.from({ length: laneCount(trace) }, (_, lane) => lane);
  for (const access of shared.filter(({ op }) => op === "store")) {
    const offsets = stored.get(access.memory) ?? new Set();
    for (const lane of lanes) offsets.add(certainOffset(access, lane));
    offsets.delete(NaN);
    stored.set(access.memory, offsets);
  }
  return shared.some(
    ({ op, memory, active, offset }) =>
      op !== "store" &&
      lanes.some((lane) => inLane(active, lane) !== 0 && !stored.get(memory)?.has(inLane(offset, lane))),
  );
});

export function findDivergence(trace: Trace): Divergence[] {
  return trace.barriers.flatMap(({ span, calls, path, trust }): Divergence[] => {
    const { active } = path;
    const other =
      active instanceof Data && active.loadedFrom === "global" && turnsOnLoadedData(path)
        ? active.sources![0]!.findIndex((_, lane) => differs(active, 0, active, lane))
        : -1;
    if (other > 0) {
      const [waiting, absent] = [threadId(trace, 0), threadId(trace, other)];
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
        leavesGap: exit && readsUnstored(trace),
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
