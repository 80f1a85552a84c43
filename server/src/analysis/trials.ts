// Which of a kernel's launches to try, where there is not time for all.
import type { FunctionDeclaration } from "../syntax/ir";
import type { KernelRun } from "./device/kernel";
import { Extremes } from "./extremes";
import { onceEach } from "../source/remembering";
import { canRun } from "./launch-limits";
import { scenarioKey, type DeviceMemory, type Launch, type LaunchCase } from "./scenario";
import type { Value } from "./values/value";

/** A kernel under one scenario. With no launch in sight, the scenario is a guess. */
export interface Trial {
  readonly kernel: FunctionDeclaration;
  readonly launch?: Launch;
  readonly case: LaunchCase;
  readonly run: KernelRun;
}

/** Once a kernel has taken this many steps, only its extreme launches are tried, up to twice as many. */
const STEPS_PER_KERNEL = 30_000;
/** What a trial costs beside its steps. */
const STEPS_PER_TRIAL = 300;

export const keyOf: (each: LaunchCase) => string = onceEach(({ scenario }) => scenarioKey(scenario));

interface Turn {
  readonly launch: Launch;
  readonly each: LaunchCase;
  readonly rank: number;
}

/** Each place in the code gets a turn before any gets a second; a loop's last round comes before its middle. */
function inOrderOfInterest(launches: readonly Launch[]): Turn[] {
  const lastAt = new Map(launches.map((launch) => [launch.span, launch]));
  const counts = new Map<object, number>();
  const turns = launches.flatMap((launch) => {
    const position = counts.get(launch.span) ?? 0;
    counts.set(launch.span, position + 1);
    const rank = position === 0 ? 0 : lastAt.get(launch.span) === launch ? 1 : position + 1;
    return launch.cases.map((each, i) => ({ launch, each, rank: rank + i }));
  });
  return turns.filter(({ each }) => canRun(each)).sort((a, b) => a.rank - b.rank);
}

function amountsIn(value: Value | undefined): number[] {
  if (value?.kind === "aggregate") return [...value.parts.values()].flatMap(amountsIn);
  if (value?.kind !== "pointer") return [value?.kind === "number" ? (value.scalar as number) : NaN, NaN];
  // The less room a buffer has, the likelier is a fault.
  return [value.offset as number, -((value.memory as DeviceMemory | undefined)?.extent?.value ?? NaN)];
}

const amountsOf = onceEach(({ scenario: { grid, block, args } }: LaunchCase) => [
  ...[0, 1, 2].flatMap((axis) => [grid[axis]?.value ?? NaN, block?.size[axis] ?? NaN]),
  ...args.flatMap(amountsIn),
]);

/** The fewest turns that show each amount at its largest and at its smallest, the largest first. */
function extremesAmong(turns: readonly Turn[]): Turn[] {
  const all = new Extremes();
  for (const { each } of turns) all.widen(amountsOf(each));
  const scoreOf = ({ each }: Turn): number => 16 * all.reachesMost(amountsOf(each)) + all.reachesLeast(amountsOf(each));
  const shown = new Extremes();
  return turns
    .map((turn) => ({ turn, score: scoreOf(turn) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ turn }) => turn)
    .filter(({ each }) => shown.widen(amountsOf(each)));
}

/** @returns The trials in order of interest, and a launch that got none, if there is one. */
export function tryLaunches(
  launches: readonly Launch[],
  attempt: (each: LaunchCase, launch: Launch) => Trial,
): { trials: Trial[]; untried?: Launch } {
  const turns = inOrderOfInterest(launches);
  const tried = new Set<string>();
  let steps = 0;
  const tryUpTo = (limit: number, candidates: readonly Turn[]): void => {
    for (const { each, launch } of candidates) {
      if (steps > limit || tried.has(keyOf(each))) continue;
      tried.add(keyOf(each));
      steps += attempt(each, launch).run.steps + STEPS_PER_TRIAL;
    }
  };
  tryUpTo(0, turns.slice(0, 1));
  if (turns.length > 1) tryUpTo(2 * STEPS_PER_KERNEL, extremesAmong(turns));
  tryUpTo(STEPS_PER_KERNEL, turns);
  const isTried = (each: LaunchCase): boolean => tried.has(keyOf(each));
  return {
    trials: turns.filter(({ each }) => isTried(each)).map(({ each, launch }) => attempt(each, launch)),
    untried: turns.find(({ launch }) => !launch.cases.some(isTried))?.launch,
  };
}
