// Joins the host analysis to the device analysis.
import type { Location } from "../source/file";
import type { Declaration, FunctionDeclaration, Span } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import { confirmed } from "./checks";
import type { Gap, InvalidLaunch, ProgramFacts, Trial } from "./facts";
import type { HostRun } from "./host-run";
import { functionsOf, type HostRoot } from "./host/roots";
import { Program } from "./interpreter/program";
import { namesIn, onceEach } from "./interpreter/shapes";
import { canRun, shapeProblem, resourceProblem } from "./launch-limits";
import { kernelOf } from "./linking";
import { Runs, type Steps } from "./runs";
import type { Launch } from "./scenario";
import { summarise } from "./summarise";

export interface Analyser {
  /** @param launchers Other units whose host code launches this unit's kernels. */
  analyse(unit: TranslationUnit, launchers?: readonly TranslationUnit[]): ProgramFacts;
  /**
   * The same, for a caller that may want to give up part way.
   * @param focus Leaves out the kernels that findings inside this function do not need. No work is lost by it.
   */
  steps(
    unit: TranslationUnit,
    launchers?: readonly TranslationUnit[],
    focus?: FunctionDeclaration,
  ): Steps<ProgramFacts>;
}

const programs = new WeakMap<readonly Declaration[], Program>();

function programOf(unit: TranslationUnit, declarations: readonly Declaration[]): Program {
  const program =
    programs.get(declarations) ?? new Program(declarations, ({ nameSpan }) => unit.locate(nameSpan).file.path);
  programs.set(declarations, program);
  return program;
}

const raisesSharedLimit = onceEach((declaration: FunctionDeclaration) =>
  [...namesIn(declaration)].some((name) => /SharedMemorySize|SHARED_MEMORY/.test(name)),
);

function launchesIn(runs: readonly HostRun[]): Launch[] {
  const launches: Launch[] = [];
  for (const run of runs) launches.push(...run.launches);
  return launches;
}

function byKernel(
  program: Program,
  functions: readonly FunctionDeclaration[],
  launches: Iterable<Launch>,
): Map<FunctionDeclaration, Launch[]> {
  const launchesOf = new Map<FunctionDeclaration, Launch[]>();
  for (const declaration of functions) if (declaration.space === "global") launchesOf.set(declaration, []);
  for (const launch of launches) {
    const kernel = kernelOf(program, launch);
    if (kernel) launchesOf.get(kernel)?.push(launch);
  }
  return launchesOf;
}

function invalidAmong(launches: readonly Launch[], trials: readonly Trial[], code: HostRoot[][]): InvalidLaunch[] {
  const mayOptIn = code.some((roots) => roots.some(({ declaration }) => raisesSharedLimit(declaration)));
  const invalid: InvalidLaunch[] = [];
  for (const launch of launches) {
    for (const each of launch.cases) {
      const problem = shapeProblem(each);
      if (problem) invalid.push({ launch, case: each, problem });
    }
  }
  for (const { launch, case: each, run } of trials) {
    const problem = launch && resourceProblem(each, run, mayOptIn);
    if (problem) invalid.push({ launch, case: each, problem });
  }
  return invalid;
}

function reaches(program: Program, from: FunctionDeclaration, goal: FunctionDeclaration): boolean {
  const reached = new Set([from]);
  for (const each of goal.space === "global" || goal.space === "host" ? [] : reached)
    for (const name of namesIn(each))
      for (const callee of program.everyNamed(name)) if (callee.kind === "function") reached.add(callee);
  return reached.has(goal);
}

function oneOfEach(gaps: readonly Gap[]): Gap[] {
  return [...new Map(gaps.toReversed().map((gap) => [`${gap.kind} ${gap.name}`, gap])).values()].reverse();
}

export function createAnalyser(): Analyser {
  const runs = new Runs();

  function* steps(
    unit: TranslationUnit,
    launchers: readonly TranslationUnit[] = [],
    focus?: FunctionDeclaration,
  ): Steps<ProgramFacts> {
    const program = programOf(unit, unit.declarations);
    const functions = functionsOf(unit.declarations).map(({ declaration }) => declaration);
    const units = [unit, ...launchers];
    const roots = units.map(({ hostDeclarations }) => functionsOf(hostDeclarations));
    const hostRuns: HostRun[][] = [];
    for (const [i, each] of units.entries())
      hostRuns.push(yield* runs.host(programOf(each, each.hostDeclarations), roots[i]!));
    const [own, elsewhere] = [hostRuns[0]!, hostRuns.slice(1).flat()];

    const ownLaunches = launchesIn(own);
    const launchesOf = byKernel(program, functions, new Set([...ownLaunches, ...launchesIn(elsewhere)]));
    const wanted = focus && [...launchesOf].find(([kernel]) => reaches(program, kernel, focus));
    const tried = yield* runs.kernels(program, focus ? (wanted ? [wanted] : []) : launchesOf);
    const { trials } = tried;
    const invalidLaunches = invalidAmong(ownLaunches, trials, roots);

    const trialOf = (launch: Launch): Trial | undefined => {
      const [each] = launch.cases;
      const kernel = each && canRun(each) ? kernelOf(program, launch) : undefined;
      return kernel && !kernel.isDamaged ? runs.trial(program, kernel, each!, launch) : undefined;
    };
    const hostFaults = own.flatMap(({ suspicions }) => confirmed(suspicions, { unit, functions, trialOf }));

    const isOurs = ({ kind, name }: Gap): boolean =>
      kind !== "launches" || program.named(name).some((each) => "body" in each && each.body);
    const gaps = oneOfEach([...[...own, ...elsewhere].flatMap((run) => run.gaps).filter(isOurs), ...tried.gaps]);
    const unitOf = (span: Span): TranslationUnit =>
      unit.owns(span) ? unit : (launchers.find((other) => other.owns(span)) ?? unit);
    const locate = (span: Span): Location => unitOf(span).locate(span);
    const summary = summarise({ unit, program, trials }, ownLaunches, launchesOf, locate);
    return Object.assign(summary, { unit, trials, invalidLaunches, hostFaults, gaps, unitOf, locate });
  }

  function analyse(unit: TranslationUnit, launchers?: readonly TranslationUnit[]): ProgramFacts {
    const work = steps(unit, launchers);
    let step = work.next();
    while (!step.done) step = work.next();
    return step.value;
  }

  return { analyse, steps };
}
