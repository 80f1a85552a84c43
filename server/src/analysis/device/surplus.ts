// Threads past the end of the work that nothing stops, where the buffers' sizes are out of sight.
import type { FunctionDeclaration } from "../../syntax/ir";
import { namesIn } from "../interpreter/shapes";
import type { Scenario } from "../scenario";
import { AXES, AXIS_NAMES, blockAxis, GUESSED, NOT_OWN, threadAxis, type Axis } from "../values/basis";
import { isCredible } from "./bounds";
import type { BlockRun } from "./execution";
import { siteOf, touchOf, type ExactFit, type Surplus } from "./faults";
import { certainOffset, laneCount, threadId, threadOfLane, type Access, type Trace } from "./trace";

/** The names that people give to a length.  */
export const LENGTH_NAME =
  /^(n|m|k|ne|len|length|size|count|total|rows|cols|width|height|numel)$|^(num|total)_?\w+s$|^(n|num|total|max)_?[a-z]*(elem\w*|items|points|particles|rows|cols|pixels|values|samples|nodes|x|y)$|(size|count|len|length)$/i;

/** How the work along one axis of the grid is dealt out. */
interface Split {
  readonly axis: Axis;
  readonly work: number;
  readonly perBlock: number;
  /** The axis of the block whose threads take the items, as y does where each warp takes a row. */
  readonly threads: Axis;
  readonly ignoredLength?: string;
  /** No launch shows that the threads of the grid count this work. */
  readonly isGuess?: boolean;
}

function isRow({ shape: { block } }: Trace): boolean {
  return block[1] * block[2] === 1;
}

function splitOf(
  scenario: Scenario,
  run: BlockRun,
  ignored: readonly string[],
  access: Access,
  axis: Axis,
): Split | undefined {
  const { block, gridBasis } = run.shape;
  const rounding = scenario.rounding[axis];
  if (rounding?.direction === "up") {
    const { work, perBlock } = rounding;
    const threads =
      [axis, ...AXES].find((along) => block[along] === perBlock && access.basis & threadAxis(along)) ?? axis;
    const [length, ...alike] = [...run.integers.keys()].filter((name) => run.integers.get(name)!.scalar === work);
    const ignoredLength = alike.length === 0 ? ignored.find((name) => name === length) : undefined;
    return perBlock % block[threads] === 0 ? { axis, work, perBlock, threads, ignoredLength } : undefined;
  }
  // A tiled kernel with no guard at all expects whole tiles; one that guards another axis has forgotten this one.
  const isLengthOfAxis =
    isRow(run) ||
    (run.builtIns.has(`blockDim.${AXIS_NAMES[axis]}`) && !run.synchronises) ||
    AXES.some((other) => access.guards & blockAxis(other));
  // Of several lengths, the last belongs to the rows, as in (width, height).
  const ignoredLength = isRow(run)
    ? ignored[0]
    : axis === 1 || ignored.length > 1 || access.guards & blockAxis(1)
      ? ignored.at(axis === 1 ? -1 : 0)
      : undefined;
  if (!ignoredLength || !(gridBasis[axis] & GUESSED) || !isLengthOfAxis) return undefined;
  return {
    axis,
    work: run.integers.get(ignoredLength)!.scalar as number,
    perBlock: block[axis],
    threads: axis,
    ignoredLength,
    isGuess: true,
  };
}

/** A thread with no work that uses an element of its own, the further out the better. */
function surplusLane(
  trace: Trace,
  access: Access,
  { axis, work, perBlock, threads, isGuess }: Split,
): number | undefined {
  const { block } = trace.shape;
  const perThread = perBlock / block[threads];
  const positionOf = (lane: number): number =>
    trace.blockIndex[axis] * perBlock + threadOfLane(block, lane)[threads] * perThread;
  const offsetOf = (lane: number): number => certainOffset(access, lane);
  const lanes = Array.from({ length: laneCount(trace) }, (_, lane) => lane).filter((lane) => offsetOf(lane) >= 0);
  const working = lanes.filter((lane) => positionOf(lane) < work).map(offsetOf);
  const taken = new Set(working);
  const surplus = lanes.filter((lane) => positionOf(lane) >= work && !taken.has(offsetOf(lane)));
  const furthest = Math.max(...working);
  const lane = surplus.find((lane) => offsetOf(lane) > furthest) ?? (access.op === "load" ? undefined : surplus[0]);
  if (lane === undefined || working.length === 0) return undefined;

  const neighbour = lanes.find((other) => positionOf(other) === positionOf(lane) - perThread);
  const step = neighbour === undefined ? NaN : offsetOf(lane) - offsetOf(neighbour);
  if (isGuess && isRow(trace)) return Math.abs(offsetOf(lane) - positionOf(lane) * step) < step ? lane : undefined;
  if (perThread === 1 && trace.gridIndices.has(`${axis} ${threads}`))
    return access.op !== "load" || offsetOf(lane) >= (work - 1) * step ? lane : undefined;
  // Otherwise only the plainest indexing shows that its items are the ones that the grid counts.
  const isPlain =
    block.filter((extent) => extent > 1).length === 1 &&
    (offsetOf(lane) - working[0]!) * perThread === (positionOf(lane) - positionOf(lanes[0]!)) * step;
  const isOwnRows = access.op !== "load" && Math.abs(offsetOf(lane) - (positionOf(lane) * step) / perThread) < step;
  return isOwnRows || (isPlain && step === perThread * access.unit && !access.round) ? lane : undefined;
}

export function findSurplus(kernel: FunctionDeclaration, scenario: Scenario, last: BlockRun): (Surplus | ExactFit)[] {
  const used = namesIn(kernel.body!);
  const ignored = [...last.integers.keys()].filter((name) => !used.has(name) && LENGTH_NAME.test(name));
  const { block, gridBasis } = last.shape;
  const judge = (access: Access, axis: Axis): Surplus | ExactFit | undefined => {
    const isUnguarded = access.basis & blockAxis(axis) && !(access.guards & blockAxis(axis));
    const split = isUnguarded ? splitOf(scenario, last, ignored, access, axis) : undefined;
    if (!split || !(access.basis & threadAxis(split.threads))) return undefined;
    const { work, perBlock, ignoredLength } = split;
    // A kernel that lets threads run past the work up to a limit of its own is reading a halo.
    if (last.bounds.some((bound) => bound.axis === axis && bound.limit > work + 1)) return undefined;
    if (work % perBlock === 0) {
      return perBlock === block[axis] && !(gridBasis[axis] & NOT_OWN)
        ? { kind: "exact-fit", site: siteOf(access), axis, work, basis: 0 }
        : undefined;
    }
    const lane = isCredible(access) ? undefined : surplusLane(last, access, split);
    if (lane === undefined) return undefined;
    const basis = (access.basis | gridBasis[axis] | (last.integers.get(ignoredLength ?? "")?.basis ?? 0)) & NOT_OWN;
    return {
      kind: "surplus",
      touch: touchOf(access, threadId(last, lane), certainOffset(access, lane)),
      axis,
      work,
      ignoredLength,
      basis,
    };
  };
  // A loop's last round reaches furthest.
  return last.accesses
    .toReversed()
    .filter(({ memory, supposition }) => memory.space === "global" && memory.key && !supposition)
    .flatMap((access) => AXES.map((axis) => judge(access, axis)).find(Boolean) ?? []);
}
