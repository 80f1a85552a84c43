// The facts that editor features read, located in the text.
import type { Location } from "../source/file";
import { groupBy } from "../source/grouping";
import { damageOf, type Damage } from "../syntax/damage";
import type { FunctionDeclaration, Span } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import type { Trial } from "./facts";
import { accessPicture } from "./access-picture";
import { assumptionsOf, type Inspected } from "./inspected";
import { launchPicture } from "./launch-picture";
import type { Launch, Quantity } from "./scenario";
import type { AccessSummary, Assumption, Dim3, KernelSummary, LaunchSummary, ProgramSummary } from "./summary";
import { GUESSED_BLOCK } from "./values/basis";
import { variableRange } from "./variable-range";

const USUAL_BLOCK: Dim3 = [256, 1, 1];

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

/** Most callers never ask for the details, and a large file has hundreds of kernels. */
class TriedKernel implements KernelSummary {
  readonly name: string;
  readonly skipped: KernelSummary["skipped"];
  readonly block: Dim3;
  readonly isBlockAssumed: boolean;

  constructor(
    private readonly unit: TranslationUnit,
    private readonly kernel: FunctionDeclaration,
    private readonly trial: Trial | undefined,
  ) {
    this.name = kernel.name;
    this.skipped = !trial ? "unreadable" : trial.run.isCutShort ? "budget" : undefined;
    this.block = trial?.run.shape.block ?? USUAL_BLOCK;
    this.isBlockAssumed = !trial || (trial.run.shape.blockBasis & GUESSED_BLOCK) !== 0;
  }

  get nameLocation(): Location {
    return this.unit.locate(this.kernel.nameSpan);
  }

  get location(): Location {
    return this.unit.locate(this.kernel.span);
  }

  get damage(): Damage | undefined {
    return this.kernel.isDamaged ? damageOf(this.unit, this.kernel) : undefined;
  }

  get assumptions(): Assumption[] {
    return this.trial ? assumptionsOf(this.trial) : [];
  }

  get accesses(): AccessSummary[] {
    return this.trial ? accessesOf(this.unit, this.trial) : [];
  }
}

function launchSummaries(launches: readonly Launch[], locate: (span: Span) => Location): LaunchSummary[] {
  return [...groupBy(launches, ({ span }) => span)].map(([span, all]) => {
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
  inspected: Inspected,
  ownLaunches: readonly Launch[],
  launchesOf: ReadonlyMap<FunctionDeclaration, readonly Launch[]>,
  locate: (span: Span) => Location,
): ProgramSummary {
  const { unit, trials } = inspected;
  const firstTrials = new Map<FunctionDeclaration, Trial>();
  for (const trial of trials) if (!firstTrials.has(trial.kernel)) firstTrials.set(trial.kernel, trial);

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
  const tried = [...launchesOf.keys()].map((kernel) => new TriedKernel(unit, kernel, firstTrials.get(kernel)));
  return {
    kernels: [...tried, ...unreadable],
    get launches() {
      return (located ??= launchSummaries([...ownLaunches, ...[...launchesOf.values()].flat()], locate));
    },
    pictureAt: (offset, options) => accessPicture(inspected, offset, options) ?? launchPicture(inspected, offset),
    rangeAt: (offset) => variableRange(inspected, launchesOf, offset),
  };
}
