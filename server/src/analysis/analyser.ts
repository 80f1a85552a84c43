// Joins the host analysis to the device analysis.
import type { Location } from "../source/file";
import type { Declaration, FunctionDeclaration, Span } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import { confirmed } from "./checks";
import { isExcused, isUnfollowed } from "./checks/excuses";
import type { Gap, InvalidLaunch, ProgramFacts, Trial } from "./facts";
import type { HostRun } from "./host-run";
import { functionsOf, type HostRoot } from "./host/roots";
import { Program } from "./interpreter/program";
import { onceEach } from "../source/remembering";
import { namesIn } from "./interpreter/shapes";
import { canRun, mayOptIn, shapeProblem, resourceProblem } from "./launch-limits";
import { calleesOf, kernelOf, leadingTo, programsAmong } from "./linking";
import { Runs, type Steps } from "./runs";
import type { Launch } from "./scenario";
import { summarise } from "./summarise";
import { FROM_CALLER } from "./values/basis";

type Units = readonly TranslationUnit[];

/** What the rest of the project does with a unit's host functions. */
export interface Callers {
  /** Gives the units that call them. It is asked only where a fault rests on what a caller passes. */
  read(): Steps<Units>;
  /** The names of the functions that other files call, and of the kernels that they launch. */
  readonly called: readonly string[];
  /** They cost nothing to read, as a script's calls, so their values are tried even where no fault is in doubt. */
  readonly areAtHand?: boolean;
}

interface Hearing extends Pick<Callers, "called"> {
  readonly callers: Units;
  /** The functions on whose parameters a fault rests. */
  readonly doubted: readonly string[];
}

export interface Analyser {
  /** @param launchers Other units whose host code launches this unit's kernels. */
  analyse(unit: TranslationUnit, launchers?: Units): ProgramFacts;
  /**
   * The same, for a caller that may want to give up part way.
   * @param focus Leaves out the kernels that findings inside this function do not need. No work is lost by it.
   */
  steps(unit: TranslationUnit, launchers?: Units, focus?: FunctionDeclaration, others?: Callers): Steps<ProgramFacts>;
}

function ownerOf(units: Units, span: Span): TranslationUnit {
  return units.find((unit) => unit.owns(span)) ?? units[0]!;
}

const programs = new WeakMap<readonly Declaration[], Program>();

function programOf(units: Units, declarations: readonly Declaration[]): Program {
  const pathOf = ({ nameSpan }: Declaration): string => ownerOf(units, nameSpan).locate(nameSpan).file.path;
  const program = programs.get(declarations) ?? new Program(declarations, pathOf);
  programs.set(declarations, program);
  return program;
}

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

function invalidAmong(
  program: Program,
  launches: readonly Launch[],
  trials: readonly Trial[],
  code: HostRoot[],
): InvalidLaunch[] {
  const invalid: InvalidLaunch[] = [];
  for (const launch of launches) {
    for (const each of launch.cases) {
      const problem = shapeProblem(each);
      if (problem) invalid.push({ launch, case: each, problem });
    }
  }
  for (const { kernel, launch, case: each, run } of trials) {
    if (!launch) continue;
    const byDefault = resourceProblem(each, run, launch.sharedLimit);
    const isAllowed =
      byDefault?.kind === "too-much-shared" && !launch.sharedLimit && mayOptIn(program, kernel.name, code);
    const problem = isAllowed ? resourceProblem(each, run, Infinity) : byDefault;
    if (problem) invalid.push({ launch, case: each, problem });
    else if (run.gridBarrier && !launch.isCooperative)
      invalid.push({ launch, case: each, problem: { kind: "not-cooperative", barrier: run.gridBarrier } });
  }
  return invalid;
}

function reaches(program: Program, from: FunctionDeclaration, goal: FunctionDeclaration): boolean {
  const reached = new Set([from]);
  for (const each of goal.space === "global" ? [] : reached)
    for (const name of namesIn(each))
      for (const callee of program.everyNamed(name)) if (callee.kind === "function") reached.add(callee);
  return reached.has(goal);
}

function kernelsFor<Entry extends [FunctionDeclaration, unknown]>(
  program: Program,
  focus: FunctionDeclaration,
  all: Entry[],
): Entry[] {
  if (focus.space === "host") return all.filter(([{ name }]) => namesIn(focus).has(name));
  const first = all.find(([kernel]) => reaches(program, kernel, focus));
  return first ? [first] : [];
}

function oneOfEach(gaps: readonly Gap[]): Gap[] {
  return [...new Map(gaps.toReversed().map((gap) => [`${gap.kind} ${gap.name}`, gap])).values()].reverse();
}

export function createAnalyser(): Analyser {
  const runs = new Runs();

  /** The launches of a unit's own runs, under the values of its callers in other files wherever these reach them. */
  function* launchesUnder(
    unit: TranslationUnit,
    own: readonly HostRun[],
    { callers, doubted }: Hearing,
  ): Steps<Launch[]> {
    const called: HostRun[] = [];
    for (const units of programsAmong(unit, callers)) {
      const declarations = [...new Set(units.toReversed().flatMap(({ hostDeclarations }) => hostDeclarations))];
      const all = yield* runs.host(programOf(units, declarations), leadingTo(doubted, functionsOf(declarations)));
      called.push(...all.filter(({ root }) => !unit.owns(root.span)));
    }
    const heard = new Set(called.flatMap(({ checked }) => checked));
    const theirs = launchesIn(called).filter(({ span }) => unit.owns(span));
    const places = new Set(theirs.map(({ span }) => span));
    const kept = own.flatMap(({ root, launches }) =>
      heard.has(root) ? launches.filter(({ span }) => !places.has(span)) : launches,
    );
    return [...kept, ...theirs];
  }

  function* judge(
    unit: TranslationUnit,
    launchers: Units,
    hearing: Hearing,
    focus?: FunctionDeclaration,
  ): Steps<ProgramFacts> {
    const program = programOf([unit], unit.declarations);
    const functions = functionsOf(unit.declarations).map(({ declaration }) => declaration);
    const units = [unit, ...launchers];
    const roots = units.map(({ hostDeclarations }) => functionsOf(hostDeclarations));
    const hostRuns: HostRun[][] = [];
    for (const [i, each] of units.entries())
      hostRuns.push(yield* runs.host(programOf([each], each.hostDeclarations), roots[i]!));
    const [own, elsewhere] = [hostRuns[0]!, hostRuns.slice(1).flat()];

    const ownLaunches = yield* launchesUnder(unit, own, hearing);
    const launchesOf = byKernel(program, functions, new Set([...ownLaunches, ...launchesIn(elsewhere)]));
    const tried = yield* runs.kernels(program, focus ? kernelsFor(program, focus, [...launchesOf]) : launchesOf);
    const { trials } = tried;
    const invalidLaunches = invalidAmong(program, ownLaunches, trials, roots.flat());

    const trialOf = (launch: Launch): Trial | undefined => {
      const [each] = launch.cases;
      const kernel = each && canRun(each) ? kernelOf(program, launch) : undefined;
      return kernel && !kernel.isDamaged ? runs.trial(program, kernel, each!, launch) : undefined;
    };

    const isOurs = ({ kind, name }: Gap): boolean =>
      kind !== "launches" || program.named(name).some((each) => "body" in each && each.body);
    const gaps = oneOfEach([...[...own, ...elsewhere].flatMap((run) => run.gaps).filter(isOurs), ...tried.gaps]);
    const everyUnit = [...units, ...hearing.callers];
    const unitOf = (span: Span): TranslationUnit => ownerOf(everyUnit, span);
    const locate = (span: Span): Location => unitOf(span).locate(span);
    const known = [
      ...roots.flat(),
      ...hearing.callers.flatMap(({ hostDeclarations }) => functionsOf(hostDeclarations)),
    ];
    const isMethod = onceEach((root: FunctionDeclaration) => {
      const owner = known.find(({ declaration }) => declaration === root)?.scope.at(-1);
      return everyUnit.some((each) => programOf([each], each.hostDeclarations).isRecord(owner));
    });
    const isCalled = onceEach(
      ({ name, space }: FunctionDeclaration) =>
        hearing.called.includes(name) ||
        // A kernel is named only to be launched, perhaps by a macro or a library.
        known.some(
          ({ declaration }) =>
            declaration.name !== name && (space === "global" ? namesIn : calleesOf)(declaration).has(name),
        ),
    );
    const surroundings = { unit, functions, trials, trialOf, isCalled, ...runs.probes(program) };
    const hostFaults = own.flatMap(({ suspicions }) => confirmed(suspicions, surroundings));
    const deviceFaults = trials.flatMap((trial) =>
      trial.run.faults
        .filter((fault) => !isExcused(fault, trial, trials, unitOf))
        .map((fault) => ({
          fault,
          trial,
          isUnfollowed: isUnfollowed(fault, trial, (root) => isCalled(root) || isMethod(root)),
        })),
    );
    const summary = summarise({ unit, program, trials, surroundings }, ownLaunches, launchesOf, locate);
    const launched = new Set(ownLaunches.map(({ kernel }) => kernel.at(-1)!));
    for (const [{ name }, launches] of launchesOf) if (launches.length > 0) launched.add(name);
    return Object.assign(summary, {
      unit,
      trials,
      launched,
      invalidLaunches,
      deviceFaults,
      hostFaults,
      gaps,
      unitOf,
      locate,
    });
  }

  function* steps(
    unit: TranslationUnit,
    launchers: Units = [],
    focus?: FunctionDeclaration,
    others?: Callers,
  ): Steps<ProgramFacts> {
    const called = others?.called ?? [];
    const facts = yield* judge(unit, launchers, { called, callers: [], doubted: [] }, focus);
    const resting = facts.deviceFaults.flatMap(({ fault, trial: { launch } }) =>
      launch && fault.basis & FROM_CALLER && fault.kind !== "costly-access" ? launch.root.name : [],
    );
    const doubted = others?.areAtHand ? [...resting, ...called] : resting;
    const callers = others && doubted.some((name) => called.includes(name)) ? yield* others.read() : [];
    return callers.length > 0 ? yield* judge(unit, launchers, { called, callers, doubted }, focus) : facts;
  }

  function analyse(unit: TranslationUnit, launchers?: Units): ProgramFacts {
    const work = steps(unit, launchers);
    let step = work.next();
    while (!step.done) step = work.next();
    return step.value;
  }

  return { analyse, steps };
}
