// Threads past the end of the work that nothing stops, where the buffers' sizes are out of sight.
import type { Expression, FunctionDeclaration, Span } from "../../syntax/ir";
import { descendants, type IrNode } from "../../syntax/walk";
import { GUESS } from "../guesses";
import type { Scenario } from "../scenario";
import { AXIS_NAMES, blockAxis, FOLDED, GUESSED, NOT_OWN, UNSIZED, type Axis } from "../values/basis";
import { isCredible } from "./bounds";
import { boundAlong } from "./coverage";
import type { BlockRun, Execution } from "./execution";
import { siteOf, touchOf, type ExactFit, type Overrun, type Surplus } from "./faults";
import { certainOffset, isFlat, lanesOf, threadId, threadOfLane, type Access } from "./trace";
import { ignoredLengths, isRow, onlyPosition, workloadOf, type Workload } from "./workload";

function hasOneLength({ integers }: BlockRun): boolean {
  return [...integers.keys()].filter((name) => GUESS.isLength(name)).length === 1;
}

/** A thread with no work that uses an element of its own, the further out the better. */
function surplusLane(run: BlockRun, access: Access, workload: Workload): number | undefined {
  const { axis, work, perBlock, threads, position, isGuess } = workload;
  const { block } = run.shape;
  const perThread = position ? 1 : perBlock / block[threads];
  const itemOf = (lane: number): number =>
    run.blockIndex[axis] * perBlock + (position?.within[lane] ?? threadOfLane(block, lane)[threads] * perThread);
  const offsetOf = (lane: number): number => certainOffset(access, lane);
  const lanes = lanesOf(run).filter((lane) => offsetOf(lane) >= 0);
  const working = lanes.filter((lane) => itemOf(lane) < work).map(offsetOf);
  const taken = new Set(working);
  const surplus = lanes.filter((lane) => itemOf(lane) >= work && !taken.has(offsetOf(lane)));
  const furthest = Math.max(...working);
  const lane = surplus.find((lane) => offsetOf(lane) > furthest) ?? (access.op === "load" ? undefined : surplus[0]);
  if (lane === undefined || working.length === 0) return undefined;

  const neighbour = lanes.find((other) => itemOf(other) === itemOf(lane) - perThread);
  const step = neighbour === undefined ? NaN : offsetOf(lane) - offsetOf(neighbour);
  // An index that is clamped gives the surplus threads one element.
  const itemAt = new Map(surplus.map((other) => [offsetOf(other), itemOf(other)]));
  if (surplus.some((other) => itemAt.get(offsetOf(other)) !== itemOf(other))) return undefined;
  const isOwnRow = Math.abs(offsetOf(lane) - (itemOf(lane) * step) / perThread) < step;
  // With a choice of lengths and axes, the address must show that these two belong together.
  if (isGuess && (isRow(run) || onlyPosition(run)))
    return isOwnRow || (position && hasOneLength(run) && step === access.size) ? lane : undefined;
  if (position || access.basis & FOLDED) return position && lane;
  // Otherwise only the plainest indexing shows that its items are the ones that the grid counts.
  const isPlain =
    block.filter((extent) => extent > 1).length === 1 &&
    (offsetOf(lane) - working[0]!) * perThread === (itemOf(lane) - itemOf(lanes[0]!)) * step;
  return (isOwnRow && access.op !== "load") || (isPlain && step === perThread * access.unit && !access.round)
    ? lane
    : undefined;
}

/** Whether the kernel means threads past the work to go on. */
function welcomesSurplus({ bounds, builtIns, integers, shape }: BlockRun, { axis, work, perBlock }: Workload): boolean {
  // One that is told the length rounded up to whole blocks works on padded rows.
  const padded = shape.grid[axis] * perBlock;
  if (padded > work && [...integers.values()].some(({ scalar }) => scalar === padded)) return true;
  const own = bounds.filter((bound) => bound.axis === axis);
  // One that lets them run up to a limit of its own is reading a halo.
  if (own.some(({ limit }) => limit > work + 1)) return true;
  // One that strides over the grid keeps something for each thread, as a generator's state.
  return own.length > 0 && builtIns.has(`gridDim.${AXIS_NAMES[axis]}`);
}

/** A guard `i <= n` cannot be meant where the grid was rounded up from n: thread n exists only for some sizes. */
function isOffByOne({ rounding }: Scenario, { bounds }: BlockRun, axis: Axis): boolean {
  const { direction, work, hasSpare } = rounding[axis] ?? {};
  const limits = bounds.filter((bound) => bound.axis === axis).map(({ limit }) => limit);
  return direction === "up" && !hasSpare && limits.length > 0 && limits.every((limit) => limit === work! + 1);
}

/** `x < w || y < h`, or `x >= w && y >= h`, where these are the kernel's only guards. */
function leakyGuardOf(kernel: FunctionDeclaration, { bounds }: BlockRun): Span | undefined {
  const axisOf = (node: Expression): Axis | undefined => bounds.find(({ span }) => span === node.span)?.axis;
  const isLeaky = (node: IrNode): boolean => {
    if (node.kind !== "binary" || (node.operator !== "||" && node.operator !== "&&")) return false;
    const tests = [node.left, node.right];
    const isWrongWay = (test: Expression): boolean =>
      test.kind === "binary" &&
      test.operator.startsWith(node.operator === "||" ? "<" : ">") &&
      axisOf(test) !== undefined;
    return tests.every(isWrongWay) && axisOf(node.left) !== axisOf(node.right);
  };
  return bounds.length === 2 ? descendants(kernel).find(isLeaky)?.span : undefined;
}

/** A thread that only such a guard let through lacks a guard, as one that has none does. */
export function withLeakyGuard(kernel: FunctionDeclaration, run: BlockRun, overrun: Overrun): Overrun {
  const { space, block, thread } = overrun.touch;
  const unguarded = run.bounds.filter(({ axis, limit }) => block[axis] * run.shape.block[axis] + thread[axis] >= limit);
  const leakyGuard = space === "global" && unguarded.length > 0 ? leakyGuardOf(kernel, run) : undefined;
  return leakyGuard ? { ...overrun, unguarded: unguarded.map(({ axis }) => axis), leakyGuard } : overrun;
}

/**
 * Each thread of a flat grid takes several items of its block's stretch, and the guard on the first stands for them all.
 * That the stretch is the buffer's own shows in an access of its first element.
 */
function surplusInStretch({ rounding: [rounding] }: Scenario, run: BlockRun, access: Access): Surplus | undefined {
  const { work = 0, perBlock = 0, direction } = rounding ?? {};
  const { shape, integers, blockIndex, accesses } = run;
  const hasOneSize = integers.size === 1 && [...integers.values()][0]!.scalar === work;
  if (direction !== "up" || !hasOneSize || !isFlat(shape) || perBlock <= shape.block[0] || access.memory.extent)
    return undefined;
  const { memory, origin, unit, range, basis } = access;
  const [start, end] = [0, 1].map((next) => origin + (blockIndex[0] + next) * perBlock * unit) as [number, number];
  if (start === origin || range[1] <= origin + work * unit || basis & (GUESSED | UNSIZED)) return undefined;
  const own = accesses.filter((each) => each.memory === memory && each.range[0] < each.range[1]);
  if (!own.some((each) => each.range[0] === start) || own.some((each) => each.range[0] < start || each.range[1] > end))
    return undefined;
  const lanes = lanesOf(run);
  const lane = lanes.find((each) => certainOffset(access, each) >= origin + work * unit);
  if (lane === undefined) return undefined;
  const touch = touchOf(access, threadId(run, lane), certainOffset(access, lane));
  return { kind: "surplus", touch, axis: 0, work, isGuarded: false, basis: (basis | shape.gridBasis[0]) & NOT_OWN };
}

export function findSurplus(execution: Execution, last: BlockRun): (Surplus | ExactFit)[] {
  const { block, gridBasis } = last.shape;
  const ignored = ignoredLengths(execution.kernel, last);
  const leakyGuard = last.bounds.length > 1 ? leakyGuardOf(execution.kernel, last) : undefined;
  const judge = (access: Access, axis: Axis): Surplus | ExactFit | undefined => {
    if (!(access.basis & blockAxis(axis))) return undefined;
    const isGuarded = (access.guards & blockAxis(axis)) !== 0 && !leakyGuard;
    if (isGuarded && !isOffByOne(execution.scenario, last, axis)) return undefined;
    const workload = workloadOf(execution, last, ignored, access, axis);
    if (!workload || welcomesSurplus(last, workload)) return undefined;
    const { work, perBlock, ignoredLength, limitedBy } = workload;
    if (work % perBlock === 0) {
      return perBlock === block[axis] && !(gridBasis[axis] & NOT_OWN) && !isGuarded && !leakyGuard
        ? { kind: "exact-fit", site: siteOf(access), axis, work, ignoredLength, basis: 0 }
        : undefined;
    }
    const lane = isCredible(access) ? undefined : surplusLane(last, access, workload);
    const { extent } = access.memory;
    if (lane === undefined || (extent?.basis === 0 && certainOffset(access, lane) < extent.value)) return undefined;
    const length = limitedBy ? boundAlong([last], axis) : last.integers.get(ignoredLength ?? "");
    const basis = (access.basis | gridBasis[axis] | (length?.basis ?? 0)) & NOT_OWN;
    const touch = touchOf(access, threadId(last, lane), certainOffset(access, lane));
    return { kind: "surplus", touch, axis, work, ignoredLength, limitedBy, isGuarded, leakyGuard, basis };
  };

  const found = new Map<Span, Surplus | ExactFit>();
  // A loop's last round reaches furthest.
  for (const access of last.accesses.toReversed()) {
    const { memory, supposition, span } = access;
    if (memory.space !== "global" || !memory.key || supposition) continue;
    const fault =
      found.get(span)?.kind === "surplus"
        ? undefined
        : (judge(access, 0) ??
          judge(access, 1) ??
          judge(access, 2) ??
          surplusInStretch(execution.scenario, last, access));
    if (fault) found.set(span, fault);
  }
  return [...found.values()];
}
