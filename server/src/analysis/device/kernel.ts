// Runs a few blocks of a kernel and gathers what they show.
import type { FunctionDeclaration, Span } from "../../syntax/ir";
import type { Program } from "../interpreter/program";
import type { Scenario } from "../scenario";
import type { Assumption, Dim3 } from "../summary";
import { AXES, GUESSED_ARGUMENT } from "../values/basis";
import { sizeOf } from "../values/types";
import { findDivergence, findGridDivergence } from "./barriers";
import { CHEAP_BLOCK_STEPS, runBlocks } from "./blocks";
import { findIndexOverflows, findOverruns } from "./bounds";
import { findCostlyAccesses, siteCosts, type SiteCost } from "./costs";
import { boundAlong, findShortGrid, footprintsOf, type Footprint } from "./coverage";
import { AWKWARD_SIZE, ROUND_SIZE, type BlockRun, type Execution } from "./execution";
import type { DeviceFault } from "./faults";
import { findGlobalRaces, findSharedRaces } from "./races";
import { fitsItsBlock, runFirstBlock } from "./shape";
import { findSurplus } from "./surplus";
import { isFlat, type Shape } from "./trace";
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
  readonly footprints: ReadonlyMap<string, Footprint>;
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

function faultsOf(execution: Execution, traces: readonly BlockRun[], edge: BlockRun): DeviceFault[] {
  const { scenario } = execution;
  const [first, last] = [traces[0]!, traces.at(-1)!];
  const hasOneSize = first.integers.size === 1 && isFlat(first.shape);
  const overruns = traces.flatMap((trace) => findOverruns(scenario, trace, hasOneSize));
  const surplus = findSurplus(execution, edge);
  if (scenario.isForSurplusOnly) return [...overruns.filter(({ unguarded }) => unguarded.length > 0), ...surplus];
  const ofBounds = [...overruns, ...surplus, ...traces.flatMap(findIndexOverflows), ...findShortGrid(scenario, traces)];
  const costly = findCostlyAccesses(first);
  if (!fitsItsBlock(first)) return [...ofBounds, ...costly.filter(({ site }) => site.space === "global")];

  const searched = first.steps < CHEAP_BLOCK_STEPS ? new Set([first, last]) : [first];
  return [
    ...ofBounds,
    ...traces.flatMap((trace) => findDivergence(trace, first)),
    ...findGridDivergence(traces),
    ...[...searched].flatMap((trace) => findSharedRaces(trace, hasOneSize)),
    ...findGlobalRaces(traces, hasOneSize),
    ...costly,
  ];
}

export function runKernel(program: Program, kernel: FunctionDeclaration, scenario: Scenario): KernelRun {
  const { execution, first } = startKernel(program, kernel, scenario);
  const traces = runBlocks(execution, first);
  const edge = runEdgeBlock(execution, traces.at(-1)!) ?? traces.at(-1)!;
  const dynamic = first.sharedArrays.find(
    ({ memory }) =>
      memory.key === "dynamic" && first.accesses.some((access) => access.memory === memory && !access.supposition),
  );
  return {
    shape: first.shape,
    isCutShort: traces.some(({ isCutShort }) => isCutShort),
    steps: traces.reduce((sum, { steps }) => sum + steps, 0),
    synchronises: traces.some((trace) => trace.synchronises),
    faults: firstOfEachPlace(faultsOf(execution, traces, edge)),
    costs: siteCosts(first),
    footprints: footprintsOf(traces),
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

function spanOf(fault: DeviceFault): Span | undefined {
  switch (fault.kind) {
    case "overrun":
    case "surplus":
    case "index-overflow":
      return fault.touch.span;
    case "exact-fit":
    case "costly-access":
      return fault.site.span;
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
