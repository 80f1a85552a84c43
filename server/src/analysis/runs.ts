// Decides which host functions and which launches to run, and keeps the runs that an edit leaves valid.
import type { FunctionDeclaration } from "../syntax/ir";
import { runKernel, type KernelRun } from "./device/kernel";
import type { Trial } from "./facts";
import { runHost, type HostRun } from "./host-run";
import { hostRoots, isAlikeToCallers, type HostRoot } from "./host/roots";
import type { Program } from "./interpreter/program";
import { onceEach } from "./interpreter/shapes";
import { canRun } from "./launch-limits";
import { Memo } from "./memo";
import { scenarioKey, UNKNOWN_LAUNCH, type Launch, type LaunchCase } from "./scenario";

/** Work that pauses after each function that it had to run. What it ran is kept, even if it is never resumed. */
export type Steps<Result> = Generator<void, Result, void>;

const MAX_TRIALS_PER_KERNEL = 8;
/** Once a kernel has taken this many steps, its other launches are not tried. */
const STEPS_PER_KERNEL = 30_000;
const KEPT_FUNCTIONS = 1_000;

const NO_LAUNCH: LaunchCase = { scenario: UNKNOWN_LAUNCH, assumptions: [], buffers: new Map(), divisions: [] };

const keyOf = onceEach(({ scenario }: LaunchCase) => scenarioKey(scenario));

interface Turn {
  readonly launch: Launch;
  readonly each: LaunchCase;
  readonly rank: number;
}

/** Each place in the code gets a turn before any gets a second; a loop's last round comes before its middle. */
function inOrderOfInterest(launches: readonly Launch[]): Turn[] {
  const turns: Turn[] = [];
  for (const launch of launches) {
    const siblings = launches.filter(({ span }) => span === launch.span);
    const position = siblings.indexOf(launch);
    const rank = position === 0 ? 0 : position === siblings.length - 1 ? 1 : position + 1;
    launch.cases.forEach((each, i) => turns.push({ launch, each, rank: rank + i }));
  }
  return turns.length > 1 ? turns.sort((a, b) => a.rank - b.rank) : turns;
}

export class Runs {
  private readonly ofHost = new Memo<HostRun>(
    KEPT_FUNCTIONS,
    ({ entered }, program, old, now) => !entered.has(old as FunctionDeclaration) && isAlikeToCallers(program, old, now),
  );
  private readonly ofKernels = new Memo<KernelRun>(KEPT_FUNCTIONS);
  private computed = 0;

  *host(program: Program, functions: readonly HostRoot[]): Steps<HostRun[]> {
    const entered = new Set<FunctionDeclaration>();
    const runs: HostRun[] = [];
    for (const root of hostRoots(functions)) {
      if (entered.has(root.declaration)) continue;
      const kept = this.ofHost.find(program, root.declaration, "");
      const run = kept ?? this.ofHost.add(program, root.declaration, "", () => runHost(program, root));
      for (const declaration of run.entered) entered.add(declaration);
      runs.push(run);
      if (!kept) yield;
    }
    return runs;
  }

  *kernels(program: Program, launchesOf: ReadonlyMap<FunctionDeclaration, readonly Launch[]>): Steps<Trial[]> {
    const trials: Trial[] = [];
    for (const [kernel, launches] of launchesOf) {
      const { computed } = this;
      if (!kernel.isDamaged) trials.push(...this.trialsOf(program, kernel, launches));
      if (this.computed > computed) yield;
    }
    return trials;
  }

  trial(program: Program, kernel: FunctionDeclaration, each: LaunchCase, launch?: Launch): Trial {
    let run = this.ofKernels.find(program, kernel, keyOf(each));
    if (!run) {
      run = this.ofKernels.add(program, kernel, keyOf(each), () => runKernel(program, kernel, each.scenario));
      this.computed++;
    }
    return { kernel, launch, case: each, run };
  }

  private trialsOf(program: Program, kernel: FunctionDeclaration, launches: readonly Launch[]): Trial[] {
    const trials: Trial[] = [];
    const tried: string[] = [];
    let steps = 0;
    for (const { launch, each } of inOrderOfInterest(launches)) {
      const isNew = !tried.includes(keyOf(each));
      if (!canRun(each) || (isNew && (tried.length >= MAX_TRIALS_PER_KERNEL || steps > STEPS_PER_KERNEL))) continue;
      const trial = this.trial(program, kernel, each, launch);
      trials.push(trial);
      if (!isNew) continue;
      tried.push(keyOf(each));
      steps += trial.run.steps;
    }
    return trials.length > 0 ? trials : [this.trial(program, kernel, NO_LAUNCH)];
  }
}
