// Runs a few blocks of a kernel and gathers what they show.
import type { FunctionDeclaration, Span } from "../../syntax/ir";
import type { Program } from "../interpreter/program";
import type { Scenario } from "../scenario";
import type { Assumption, Dim3 } from "../summary";
import type { Bytes } from "../values/ranges";
import { AXES, GUESSED, GUESSED_ARGUMENT } from "../values/basis";
import { sizeOf } from "../values/types";
import type { NumberValue } from "../values/value";
import { findMisaligned } from "./alignment";
import { findDivergence, findGridDivergence } from "./barriers";
import { CHEAP_BLOCK_STEPS, lastBlockOf, runBlocks } from "./blocks";
import { findIndexOverflows, findOverruns } from "./bounds";
import { findCostlyAccesses, siteCosts, type SiteCost } from "./costs";
import { boundAlong, findShortGrid, footprintsOf, type Footprints } from "./coverage";
import { findMisdealt, findWrongRows } from "./dealing";
import { findLooseLimits } from "./limits";
import { findLostSums, findRepeatedSum, findSharedStart, findWrongStride } from "./rounds";
import { AWKWARD_SIZE, ROUND_SIZE, runBlock, type BlockRun, type Execution } from "./execution";
import type { DeviceFault, GarbageUse } from "./faults";
import { findGarbageUses } from "./garbage-uses";
import { findWrappedNeighbours } from "./neighbours";
import { findGlobalRaces, findSharedRaces } from "./races";
import { FIRST_BLOCK, fitsItsBlock, runFirstBlock } from "./shape";
import { findSurplus, withLeakyGuard } from "./surplus";
import { findDroppedTiles, findUnsharedArrays } from "./tiles";
import { findWrongMasks } from "./warps";
import { isFlat, type Shape, type Trace } from "./trace";
import { findWaste, type Waste } from "./waste";
import { runEdgeBlock } from "./workload";

/** What a kernel does under one scenario. It is small enough to keep; the traces behind it are not. */
export interface KernelRun {
  readonly shape: Shape;
  readonly isCutShort: boolean;
  readonly steps: number;
  /** Its threads wait for each other somewhere, so none may return early. */
  readonly synchronises: boolean;
  readonly faults: readonly DeviceFault[];
  readonly costs: readonly SiteCost[];
  readonly footprints: Footprints;
  readonly nullUses: Trace["nullUses"];
  readonly hasCustomSynchronisation: boolean;
  /** Where it waits for the whole grid. */
  readonly gridBarrier?: Span;
  readonly waste: readonly Waste[];
  /** The limit that the kernel sets on its threads along each axis. */
  readonly limits: readonly (number | undefined)[];
  readonly integers: readonly (Assumption & { readonly isGuessed: boolean })[];
  /** From `__launch_bounds__`; NaN if there is none. */
  readonly maxThreads: number;
  readonly staticSharedBytes: number;
  /** The `extern __shared__` array, if a thread accesses it. */
  readonly dynamicShared?: { readonly span: Span; readonly name: string };
}

const MAX_FAULTS_OF_A_KIND = 100;

export function startKernel(
  program: Program,
  kernel: FunctionDeclaration,
  scenario: Scenario,
  block?: Dim3,
): { execution: Execution; first: BlockRun } {
  const start = (guess: number): ReturnType<typeof startKernel> => {
    const execution = { program, kernel, scenario, guess };
    return { execution, first: runFirstBlock(execution, block) };
  };
  const awkward = start(AWKWARD_SIZE);
  return awkward.first.hasFailedAssertion ? start(ROUND_SIZE) : awkward;
}

function faultsOf(
  execution: Execution,
  traces: readonly BlockRun[],
  edge: BlockRun,
  footprints: Footprints,
): DeviceFault[] {
  const { scenario, kernel } = execution;
  const [first, last] = [traces[0]!, traces.at(-1)!];
  const hasOneSize = first.integers.size === 1 && isFlat(first.shape);
  // Sizes that the grid is computed from are no pitches, offsets or halos either.
  const isWork = ({ scalar }: NumberValue): boolean => scenario.rounding.some((each) => each?.work === scalar);
  const sides = scenario.rounding.filter(Boolean).length;
  const hasPlainSizes = hasOneSize || (first.integers.size === sides && [...first.integers.values()].every(isWork));
  const overruns = traces
    .flatMap((trace) => findOverruns(scenario, trace, hasPlainSizes))
    .map((overrun) => withLeakyGuard(kernel, last, overrun));
  const surplus = findSurplus(execution, edge);
  const divergences = fitsItsBlock(first) ? traces.flatMap((trace) => findDivergence(trace, first)) : [];
  if (scenario.isForSurplusOnly)
    return [...overruns.filter(({ unguarded }) => unguarded.length > 0), ...surplus, ...divergences];
  // A row of threads that runs past a buffer is not too short for it: the length is wrong.
  const isTooLong = isFlat(first.shape) && overruns.some(({ touch }) => touch.space === "global" && touch.index > 0);
  const short = isTooLong ? [] : findShortGrid(execution, traces);
  const ofBounds: DeviceFault[] = [...overruns, ...surplus, ...traces.flatMap(findIndexOverflows), ...short];
  if (ofBounds.every(({ kind }) => kind === "exact-fit")) {
    const misdealt = findMisdealt(execution, traces, footprints);
    ofBounds.push(...(misdealt.length > 0 ? misdealt : findWrongRows(execution, traces, footprints)));
  }
  if (ofBounds.every(({ kind }) => kind === "exact-fit"))
    ofBounds.push(...[...new Set([first, last])].flatMap(findWrappedNeighbours));
  const costly = findCostlyAccesses(first);
  if (!fitsItsBlock(first)) return [...ofBounds, ...costly.filter(({ site }) => site.space === "global")];

  const searched = first.steps < CHEAP_BLOCK_STEPS ? new Set(first.comparesAxes ? traces : [first, last]) : [first];
  const ofOrder = [
    ...divergences,
    ...findGridDivergence(traces),
    ...[...searched].flatMap((trace) => findSharedRaces(trace, hasOneSize)),
    ...traces.flatMap(findWrongMasks),
  ];
  // Threads that are out of order, or out of bounds, read garbage as a matter of course.
  const isSound = ofOrder.every((fault) => fault.kind === "divergence" && fault.exit) && overruns.length === 0;
  const garbage = traces.flatMap((trace) => findGarbageUses(kernel, trace));
  return [
    ...ofBounds,
    ...ofOrder,
    ...findGlobalRaces(traces, hasPlainSizes),
    ...garbage.filter(
      ({ source }) =>
        source.what === "variable" || (isSound && (ofOrder.length === 0 || source.what === "absent-lane")),
    ),
    ...traces.flatMap((trace) => [...trace.faults, ...findMisaligned(trace)]),
    ...findWrongStride(execution, traces),
    ...findSharedStart(traces),
    ...findLooseLimits(kernel, first),
    ...findLostSums(first),
    ...findRepeatedSum(kernel, first),
    ...findDroppedTiles(execution, first),
    ...findUnsharedArrays(execution, first),
    ...costly,
  ];
}

export function runKernel(program: Program, kernel: FunctionDeclaration, scenario: Scenario): KernelRun {
  const { execution, first } = startKernel(program, kernel, scenario);
  const traces = runBlocks(execution, first);
  const edge = runEdgeBlock(execution, traces.at(-1)!) ?? traces.at(-1)!;
  const footprints = footprintsOf(traces);
  const dynamic = first.sharedArrays.find(
    ({ memory }) =>
      memory.key === "dynamic" && first.accesses.some((access) => access.memory === memory && !access.supposition),
  );
  return {
    shape: first.shape,
    isCutShort: traces.some(({ isCutShort }) => isCutShort),
    steps: traces.reduce((sum, { steps }) => sum + steps, 0),
    synchronises: traces.some((trace) => trace.synchronises),
    faults: firstOfEachPlace(faultsOf(execution, traces, edge, footprints)),
    costs: siteCosts(first),
    footprints,
    nullUses: first.nullUses,
    hasCustomSynchronisation: traces.some((trace) => trace.hasCustomSynchronisation),
    gridBarrier: first.barriers.find(
      ({ reach, path, trust }) => reach === "grid" && path.active === 1 && !path.supposition && !(trust & GUESSED),
    )?.span,
    waste: findWaste(first),
    limits: AXES.map((axis) => boundAlong(traces, axis)?.limit),
    integers: [...edge.integers].map(([name, { scalar, basis }]) => ({
      name,
      value: scalar as number,
      isGuessed: (basis & GUESSED_ARGUMENT) !== 0,
    })),
    maxThreads: first.maxThreads,
    staticSharedBytes: first.sharedArrays.reduce((sum, { type }) => sum + (sizeOf(type) || 0), 0),
    dynamicShared: dynamic && {
      span: dynamic.span,
      name: first.accesses.find(({ memory }) => memory === dynamic.memory)!.array,
    },
  };
}

/** Where the first or the last block uses bytes of a buffer that nothing wrote before the launch. */
export function useOfUnwritten(execution: Execution, shape: Shape, key: string, bytes: Bytes): GarbageUse | undefined {
  for (const block of [FIRST_BLOCK, lastBlockOf(shape)]) {
    const run = runBlock(execution, shape, block, (m) => (m.contents.unwritten = new Map([[key, bytes]])));
    const use = findGarbageUses(execution.kernel, run).find(
      ({ source }) => "touch" in source && source.touch.memoryKey === key,
    );
    if (use) return use;
  }
  return undefined;
}

function spanOf(fault: DeviceFault): Span | undefined {
  switch (fault.kind) {
    case "overrun":
    case "surplus":
    case "index-overflow":
    case "misaligned":
    case "wrong-rows":
    case "wrapped":
      return fault.touch.span;
    case "exact-fit":
    case "costly-access":
    case "misdealt":
    case "wrong-stride":
    case "loose-limit":
    case "lost-sum":
    case "repeated-sum":
      return fault.site.span;
    case "garbage":
      return fault.source.span;
    case "wrong-mask":
    case "reused-storage":
    case "narrow-index":
    case "dropped-tile":
    case "unshared-array":
      return fault.span;
    case "divergence":
      return fault.exit ?? fault.barrier;
    case "race":
      return fault.second.span;
    case "short-grid":
      return fault.guard;
  }
}

/** A loop repeats its faults in every round. */
function firstOfEachPlace(faults: readonly DeviceFault[]): DeviceFault[] {
  const seen = new Map<Span | undefined, Set<string>>();
  const counts = new Map<string, number>();
  return faults.filter((fault) => {
    const kinds = seen.get(spanOf(fault)) ?? new Set<string>();
    seen.set(spanOf(fault), kinds);
    if (kinds.has(fault.kind)) return false;
    kinds.add(fault.kind);
    counts.set(fault.kind, (counts.get(fault.kind) ?? 0) + 1);
    return counts.get(fault.kind)! <= MAX_FAULTS_OF_A_KIND;
  });
}
