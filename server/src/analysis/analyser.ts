// Joins the host analysis to the device analysis, and keeps what an edit leaves valid.
import type { Location } from "../source/file";
import type { FunctionDeclaration, Span } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import { isConfirmed } from "./confirmation";
import { runKernel, type KernelRun } from "./device/kernel";
import type { InvalidLaunch, ProgramFacts, Trial } from "./facts";
import { functionsOf, hostRoots } from "./host/roots";
import { runHost, type HostRoot, type HostRun } from "./host/run";
import { Program } from "./interpreter/program";
import { namesIn, onceEach } from "./interpreter/shapes";
import { canRun, shapeProblem, resourceProblem } from "./launch-limits";
import { kernelOf } from "./linking";
import { Memo } from "./memo";
import { scenarioKey, UNKNOWN_LAUNCH, type Launch, type LaunchCase } from "./scenario";
import { summarise } from "./summarise";

export interface Analyser {
  /** @param launchers Other units whose host code launches this unit's kernels. */
  analyse(unit: TranslationUnit, launchers?: readonly TranslationUnit[]): ProgramFacts;
}

const MAX_TRIALS_PER_KERNEL = 8;
/** Once a kernel has taken this many steps, its other launches are not tried. */
const STEPS_PER_KERNEL = 30_000;
const KEPT_HOST_RUNS = 1_000;
const KEPT_KERNEL_RUNS = 2_000;

const NO_LAUNCH: LaunchCase = { scenario: UNKNOWN_LAUNCH, assumptions: [], buffers: new Map(), divisions: [] };

const programOf = onceEach(
  (unit: TranslationUnit) => new Program(unit.declarations, ({ nameSpan }) => unit.locate(nameSpan).file.path),
);
const keyOf = onceEach(({ scenario }: LaunchCase) => scenarioKey(scenario));

const raisesSharedLimit = onceEach((declaration: FunctionDeclaration) =>
  [...namesIn(declaration)].some((name) => /SharedMemorySize|SHARED_MEMORY/.test(name)),
);

/** Each place in the code gets a turn before any gets a second; a loop's last round comes before its middle. */
function inOrderOfInterest(launches: readonly Launch[]): (readonly [Launch, LaunchCase])[] {
  const turns = launches.flatMap((launch) => {
    const siblings = launches.filter(({ span }) => span === launch.span);
    const position = siblings.indexOf(launch);
    const turn = position === 0 ? 0 : position === siblings.length - 1 ? 1 : position + 1;
    return launch.cases.map((each, i) => ({ launch, each, turn: turn + i }));
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ launch, each }) => [launch, each] as const);
}

export function createAnalyser(): Analyser {
  const hostRuns = new Memo<HostRun>(KEPT_HOST_RUNS);
  const kernelRuns = new Memo<KernelRun>(KEPT_KERNEL_RUNS);

  function runHostCode(program: Program, functions: readonly HostRoot[]): HostRun[] {
    const entered = new Set<FunctionDeclaration>();
    return hostRoots(functions).flatMap((root) => {
      if (entered.has(root.declaration)) return [];
      const run = hostRuns.get(program, program.labelOf(root.declaration), root.declaration, () =>
        runHost(program, root),
      );
      for (const declaration of run.entered) entered.add(declaration);
      return [run];
    });
  }

  function tryKernel(program: Program, kernel: FunctionDeclaration, each: LaunchCase, launch?: Launch): Trial {
    const run = kernelRuns.get(program, `${program.labelOf(kernel)} ${keyOf(each)}`, kernel, () =>
      runKernel(program, kernel, each.scenario),
    );
    return { kernel, launch, case: each, run };
  }

  function trialsOf(program: Program, kernel: FunctionDeclaration, launches: readonly Launch[]): Trial[] {
    const trials: Trial[] = [];
    const tried = new Set<string>();
    let steps = 0;
    for (const [launch, each] of inOrderOfInterest(launches)) {
      const isNew = !tried.has(keyOf(each));
      if (!canRun(each) || (isNew && (tried.size >= MAX_TRIALS_PER_KERNEL || steps > STEPS_PER_KERNEL))) continue;
      const trial = tryKernel(program, kernel, each, launch);
      tried.add(keyOf(each));
      trials.push(trial);
      if (isNew) steps += trial.run.steps;
    }
    return trials.length > 0 ? trials : [tryKernel(program, kernel, NO_LAUNCH)];
  }

  function analyse(unit: TranslationUnit, launchers: readonly TranslationUnit[] = []): ProgramFacts {
    const program = programOf(unit);
    const roots = functionsOf(unit.declarations);
    const functions = roots.map(({ declaration }) => declaration);
    const own = runHostCode(program, roots);
    const ownLaunches = own.flatMap(({ launches }) => launches);
    const launcherRoots = launchers.map((other) => functionsOf(other.declarations));
    const elsewhere = launchers.flatMap((other, i) => runHostCode(programOf(other), launcherRoots[i]!));

    const launchesOf = new Map(
      functions.filter(({ space }) => space === "global").map((kernel) => [kernel, [] as Launch[]]),
    );
    for (const launch of new Set([...ownLaunches, ...elsewhere.flatMap(({ launches }) => launches)])) {
      const kernel = kernelOf(program, launch);
      if (kernel) launchesOf.get(kernel)?.push(launch);
    }
    const trials = [...launchesOf].flatMap(([kernel, launches]) =>
      kernel.isDamaged ? [] : trialsOf(program, kernel, launches),
    );

    const mayOptIn = [roots, ...launcherRoots].some((all) =>
      all.some(({ declaration }) => raisesSharedLimit(declaration)),
    );
    const invalidLaunches = [
      ...ownLaunches.flatMap((launch) =>
        launch.cases.map((each) => ({ launch, case: each, problem: shapeProblem(each) })),
      ),
      ...trials.map(({ launch, case: each, run }) => ({
        launch,
        case: each,
        problem: launch && resourceProblem(each, run, mayOptIn),
      })),
    ].filter((candidate): candidate is InvalidLaunch => candidate.problem !== undefined);

    const trialOf = (launch: Launch): Trial | undefined => {
      const [each] = launch.cases;
      const kernel = each && canRun(each) ? kernelOf(program, launch) : undefined;
      return kernel && !kernel.isDamaged ? tryKernel(program, kernel, each!, launch) : undefined;
    };
    const hostFaults = own
      .flatMap(({ faults }) => faults)
      .filter((fault) => isConfirmed({ unit, functions, trialOf }, fault));

    const unitOf = (span: Span): TranslationUnit =>
      unit.owns(span) ? unit : (launchers.find((other) => other.owns(span)) ?? unit);
    const locate = (span: Span): Location => unitOf(span).locate(span);
    const summary = summarise(
      unit,
      program,
      [...launchesOf.keys()],
      [...ownLaunches, ...[...launchesOf.values()].flat()],
      trials,
      locate,
    );
    return Object.assign(summary, { unit, trials, invalidLaunches, hostFaults, unitOf, locate });
  }

  return { analyse };
}
