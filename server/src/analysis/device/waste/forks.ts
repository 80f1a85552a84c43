// Conditions that pick threads from every warp, where whole warps could take each side.
import type { Span } from "../../../syntax/ir";
import { namesIn } from "../../interpreter/shapes";
import { inLane } from "../../values/lanes";
import type { Fork, Tally } from "../tally";
import { WARP_SIZE, type Trace } from "../trace";
import { countsByWarp, groupedBy, sum } from "./effort";

export interface SplitWarps {
  readonly kind: "split-warps";
  readonly span: Span;
  /** It thins the threads out round by round, as the tree of a reduction or a scan does. */
  readonly isTree: boolean;
  /** The bound of its loop is `blockDim`, so the compiler cannot unroll that. */
  readonly isRolled: boolean;
  /** Where the condition holds: how many threads, in how many warps. */
  readonly threads: number;
  readonly warps: number;
  /** The operations that a thread would be spared. */
  readonly spared: number;
}

/** With fewer changes of side in a warp, lanes are told apart on purpose. */
const LEAST_CHANGES = 7;
const LEAST_TREE_ROUNDS = 4;

function isInterleaved({ active, taken }: Fork): boolean {
  let changes = 0;
  for (let lane = 1; lane < WARP_SIZE; lane++)
    if (inLane(active, lane) === 1 && Math.abs(taken[lane]! - taken[lane - 1]!) === 1) changes++;
  return changes >= LEAST_CHANGES;
}

function spreadOf(trace: Trace, { active, taken }: Fork, side: number): Pick<SplitWarps, "threads" | "warps"> {
  const counts = countsByWarp(trace, (lane) => inLane(active, lane) === 1 && taken[lane] === 1 - side);
  return { threads: sum(counts), warps: counts.filter(Boolean).length };
}

function sparedBy(trace: Trace, tally: Tally, fork: Fork): number {
  const savings = fork.sides.map((work, side) => {
    const { threads, warps } = spreadOf(trace, fork, side);
    return warps > 1 ? tally.weightOf(work) * (1 - Math.ceil(threads / WARP_SIZE) / warps) : 0;
  });
  return sum(savings);
}

export function findSplitWarps(trace: Trace, tally: Tally): SplitWarps[] {
  // Where lanes work together, as in a shuffle or a matrix instruction, no other lane can take a lane's place.
  const { epoch } = trace.accesses.at(-1) ?? {};
  if (!epoch || epoch.warp > epoch.block) return [];
  return groupedBy(tally.forks, ({ span }) => span).flatMap((forks): SplitWarps[] => {
    const interleaved = forks.filter(isInterleaved);
    const spreads = interleaved.length > 0 ? forks.map((fork) => spreadOf(trace, fork, 0)) : [];
    const widest = interleaved.map((fork) => spreads[forks.indexOf(fork)]!).sort((a, b) => b.threads - a.threads)[0];
    if (!widest || widest.warps < 2 * Math.ceil(widest.threads / WARP_SIZE)) return [];
    const isTree =
      new Set(spreads.map(({ threads }) => threads)).size >= LEAST_TREE_ROUNDS && epoch.block >= LEAST_TREE_ROUNDS;
    const spared = sum(interleaved.map((fork) => sparedBy(trace, tally, fork)));
    const { span, round } = forks[0];
    const bound = round?.loop.kind === "loop" ? round.loop.condition : undefined;
    const isRolled = bound !== undefined && namesIn(bound).has("blockDim");
    return [{ kind: "split-warps", span, isTree, isRolled, ...widest, spared }];
  });
}
