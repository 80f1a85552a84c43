// The facts that editor features read, located in the text.
import type { Location } from "../source/file";
import type { FunctionDeclaration, Span } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import type { Trial } from "./facts";
import { accessPicture, launchPicture, variableRange } from "./inspection";
import type { Program } from "./interpreter/program";
import type { Launch, Quantity } from "./scenario";
import type { AccessSummary, Assumption, Dim3, KernelSummary, LaunchSummary, ProgramSummary } from "./summary";
import { GUESSED_BLOCK } from "./values/basis";

const USUAL_BLOCK: Dim3 = [256, 1, 1];

/** What was chosen on the host and what was guessed in the kernel. */
export function assumptionsOf({ case: each, run }: Trial): Assumption[] {
  return [
    ...each.assumptions,
    ...run.integers.filter(({ isGuessed }) => isGuessed).map(({ name, value }) => ({ name, value })),
  ];
}

function accessesOf(unit: TranslationUnit, { run }: Trial): AccessSummary[] {
  return run.costs
    .map(({ site: { span, array, space, op }, cost }) => ({
      location: unit.locate(span),
      array,
      space,
      op,
      transactions: cost?.transactions ?? null,
      ideal: cost?.ideal ?? null,
    }))
    .sort((a, b) => a.location.start - b.location.start);
}

function kernelSummary(unit: TranslationUnit, kernel: FunctionDeclaration, trial: Trial | undefined): KernelSummary {
  return {
    name: kernel.name,

    skipped: !trial ? "unreadable" : trial.run.isCutShort ? "budget" : undefined,
    block: trial?.run.shape.block ?? USUAL_BLOCK,
    isBlockAssumed: !trial || (trial.run.shape.blockBasis & GUESSED_BLOCK) !== 0,
    // Most callers never ask for these, and a large file has hundreds of kernels.
    get nameLocation() {
      return unit.locate(kernel.nameSpan);
    },
    get location() {
      return unit.locate(kernel.span);
    },
    get assumptions() {
      return trial ? assumptionsOf(trial) : [];
    },
    get accesses() {
      return trial ? accessesOf(unit, trial) : [];
    },
  };
}

function launchSummaries(launches: readonly Launch[], locate: (span: Span) => Location): LaunchSummary[] {
  const bySite = new Map<Span, Launch[]>();
  for (const launch of launches) if (!bySite.get(launch.span)?.push(launch)) bySite.set(launch.span, [launch]);
  return [...bySite].map(([span, all]) => {
    const scenarios = all.flatMap(({ cases }) => cases.map(({ scenario }) => scenario));
    const agreed = (quantities: (Quantity | undefined)[]): number | undefined =>
      quantities.every((quantity) => quantity?.basis === 0 && quantity.value === quantities[0]!.value)
        ? quantities[0]!.value
        : undefined;
    const dim3 = (extents: (number | undefined)[]): Dim3 | undefined =>
      extents.includes(undefined) ? undefined : (extents as unknown as Dim3);
    return {
      kernel: all[0]!.kernel.at(-1)!,
      location: locate(span),
      grid: dim3([0, 1, 2].map((axis) => agreed(scenarios.map(({ grid }) => grid[axis])))),
      block: dim3(
        [0, 1, 2].map((axis) =>
          agreed(scenarios.map(({ block }) => block && { value: block.size[axis]!, basis: block.basis })),
        ),
      ),
      sharedBytes: agreed(scenarios.map(({ sharedBytes }) => sharedBytes)),
    };
  });
}

export function summarise(
  unit: TranslationUnit,
  program: Program,
  kernels: readonly FunctionDeclaration[],
  launches: readonly Launch[],
  trials: readonly Trial[],
  locate: (span: Span) => Location,
): ProgramSummary {
  const firstTrials = new Map(trials.toReversed().map((trial) => [trial.kernel, trial]));
  const unreadable = unit.unreadableKernels.map(({ name, location }): KernelSummary => ({
    name,
    nameLocation: location,
    location,
    skipped: "unreadable",
    block: USUAL_BLOCK,
    isBlockAssumed: true,
    assumptions: [],
    accesses: [],
  }));
  let located: LaunchSummary[] | undefined;
  const inspected = { unit, program, trials };
  return {
    kernels: [...kernels.map((kernel) => kernelSummary(unit, kernel, firstTrials.get(kernel))), ...unreadable],
    get launches() {
      return (located ??= launchSummaries(launches, locate));
    },
    pictureAt: (offset, options) => accessPicture(inspected, offset, options) ?? launchPicture(inspected, offset),
    rangeAt: (offset) => variableRange(inspected, offset),
  };
}
