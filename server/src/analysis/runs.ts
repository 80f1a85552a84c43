// Decides which host functions and which launches to run, and keeps the runs that an edit leaves valid.
import type { FunctionDeclaration } from "../syntax/ir";
import type { Surroundings } from "./checks/check";
import type { BlockRun, Execution } from "./device/execution";
import { runKernel, startKernel, useOfUnwritten, type KernelRun } from "./device/kernel";
import { reachOf } from "./device/reach";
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
  private readonly ofProbes = new Memo<{ readonly answer: unknown }>(KEPT_FUNCTIONS);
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

  /** What a closer look at a trial needs, and keeps its answers as long as they hold. */
  probes(program: Program): Pick<Surroundings, "reachOf" | "useOf"> {
    const probe = <Answer>(
      { kernel, case: each }: Trial,
      question: string,
      ask: (execution: Execution, first: BlockRun) => Answer,
    ): Answer => {
      const variant = `${question} ${keyOf(each)}`;
      const compute = (): { answer: Answer } => {
        const { execution, first } = startKernel(program, kernel, each.scenario);
        return { answer: ask(execution, first) };
      };
      const kept = this.ofProbes.find(program, kernel, variant) ?? this.ofProbes.add(program, kernel, variant, compute);
      return kept.answer as Answer;
    };
    return {
      reachOf: (trial) => probe(trial, "reach", reachOf),
      useOf: (trial, key, bytes) =>
        probe(trial, `${key} ${bytes.join()}`, (execution, { shape }) => useOfUnwritten(execution, shape, key, bytes)),
    };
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
