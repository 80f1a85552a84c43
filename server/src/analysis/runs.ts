// Decides which host functions and which launches to run, and keeps the runs that an edit leaves valid.
import type { FunctionDeclaration } from "../syntax/ir";
import { runKernel, type KernelRun } from "./device/kernel";
import type { Gap, Trial } from "./facts";
import { runHost, type HostRun } from "./host-run";
import { hostRoots, isAlikeToCallers, type HostRoot } from "./host/roots";
import type { Program } from "./interpreter/program";
import { Memo } from "./memo";
import { UNKNOWN_LAUNCH, type Launch, type LaunchCase } from "./scenario";
import { keyOf, tryLaunches } from "./trials";

/** Work that pauses after each function that it had to run. What it ran is kept, even if it is never resumed. */
export type Steps<Result> = Generator<void, Result, void>;

const KEPT_FUNCTIONS = 1_000;

const NO_LAUNCH: LaunchCase = { scenario: UNKNOWN_LAUNCH, assumptions: [], buffers: new Map(), divisions: [] };

export class Runs {
  private readonly ofHost = new Memo<HostRun>(
    KEPT_FUNCTIONS,
    ({ read }, program, old, now) => !read.has(old) && isAlikeToCallers(program, old, now),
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
      for (const declaration of run.checked) entered.add(declaration);
      runs.push(run);
      if (!kept) yield;
    }
    return runs;
  }

  *kernels(
    program: Program,
    launchesOf: Iterable<[FunctionDeclaration, readonly Launch[]]>,
  ): Steps<{ trials: Trial[]; gaps: Gap[] }> {
    const all: Trial[] = [];
    const gaps: Gap[] = [];
    for (const [kernel, launches] of launchesOf) {
      if (kernel.isDamaged) continue;
      const { computed } = this;
      const { trials, untried } = tryLaunches(launches, (each, launch) => this.trial(program, kernel, each, launch));
      all.push(...(trials.length > 0 ? trials : [this.trial(program, kernel, NO_LAUNCH)]));
      if (untried) gaps.push({ kind: "launches", name: kernel.name, span: untried.span });
      if (this.computed > computed) yield;
    }
    return { trials: all, gaps };
  }

  trial(program: Program, kernel: FunctionDeclaration, each: LaunchCase, launch?: Launch): Trial {
    let run = this.ofKernels.find(program, kernel, keyOf(each));
    if (!run) {
      run = this.ofKernels.add(program, kernel, keyOf(each), () => runKernel(program, kernel, each.scenario));
      this.computed++;
    }
    return { kernel, launch, case: each, run };
  }
}
