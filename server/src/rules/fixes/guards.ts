// Works out the comparisons that a kernel lacks, in the kernel's own names.
import type { ExactFit, Overrun, Site, Surplus } from "../../analysis/device/faults";
import type { ProgramFacts, Trial } from "../../analysis/facts";
import { onceEach } from "../../source/remembering";
import { AXES, type Axis } from "../../analysis/values/basis";
import { groupBy } from "../../source/grouping";
import type { FunctionDeclaration } from "../../syntax/ir";
import { expressionAt } from "../support/code";
import type { Found } from "../support/rule";
import { positionsAlong, type Position } from "./indices";
import { limitAlong, type Limit } from "./lengths";
import { derivedFrom, mentions } from "./threads";

export type Stray = Found<Overrun | Surplus | ExactFit>;

export interface Guard extends Position {
  /** Absent where the kernel is not told the length. */
  readonly limit?: Limit;
}

export function siteOf({ fault }: Stray): Site {
  return fault.kind === "exact-fit" ? fault.site : fault.touch;
}

export function straysOf(trial: Trial): Stray[] {
  return trial.run.faults.flatMap((fault) =>
    fault.kind === "overrun" || fault.kind === "surplus" || fault.kind === "exact-fit" ? { fault, trial } : [],
  );
}

const trialsByKernel = onceEach(({ trials }: ProgramFacts) => groupBy(trials, ({ kernel }) => kernel));

export function trialsOf(facts: ProgramFacts, kernel: FunctionDeclaration): readonly Trial[] {
  return trialsByKernel(facts).get(kernel) ?? [];
}

/** How many threads along the axis have something to do. */
function workAlong(trial: Trial, axis: Axis, { fault }: Partial<Stray> = straysOf(trial)[0] ?? {}): number | undefined {
  const { block, grid } = trial.run.shape;
  if (fault && fault.kind !== "overrun" && axis === fault.axis) return fault.work;
  const rounding = trial.case.scenario.rounding[axis];
  if (rounding) return rounding.direction === "up" ? rounding.work : undefined;
  const isFlat = AXES.every((other) => other === axis || block[other] * grid[other] === 1);
  return fault?.kind === "overrun" && isFlat ? fault.length : undefined;
}

/** Those along which the grid has surplus threads that nothing stops, if a guard there stops this stray. */
function openAxes(stray: Stray): Axis[] {
  const { fault, trial } = stray;
  const { shape, limits } = trial.run;
  const work = (axis: Axis): number | undefined => workAlong(trial, axis, stray);
  const axes = AXES.filter((axis) =>
    fault.kind === "overrun" ? fault.unguarded.includes(axis) : axis === fault.axis || limits[axis] === undefined,
  ).filter((axis) => work(axis) !== undefined);
  const stops = (axis: Axis): boolean =>
    fault.kind !== "overrun" ||
    fault.touch.block[axis] * shape.block[axis] + fault.touch.thread[axis] >= work(axis)! ||
    (axes.length > 1 && shape.grid[axis] * shape.block[axis] > work(axis)!);
  const hasOneItemEach = (axis: Axis): boolean =>
    (trial.case.scenario.rounding[axis]?.perBlock ?? shape.block[axis]) === shape.block[axis];
  return axes.some(stops) && axes.every(hasOneItemEach) ? axes : [];
}

const limitsFound = onceEach(() => new Map<string, Limit | undefined>());

function limitFor(facts: ProgramFacts, stray: Stray, axis: Axis): Limit | undefined {
  const { fault, trial } = stray;
  const { memoryKey } = siteOf(stray);
  const known = limitsFound(facts);
  const key = `${facts.locate(trial.kernel.span).start} ${trial.kernel.name} ${axis} ${memoryKey} ${workAlong(trial, axis, stray)}`;
  if (!known.has(key)) {
    const trials = [trial, ...trialsOf(facts, trial.kernel).filter((other) => other !== trial)];
    const workOf = (each: Trial): number | undefined => workAlong(each, axis, each === trial ? stray : undefined);
    known.set(key, limitAlong(facts, trials, axis, memoryKey, workOf));
  }
  const ignored = fault.kind === "surplus" && axis === fault.axis ? fault.ignoredLength : undefined;
  return known.get(key) ?? (ignored === undefined ? undefined : { text: ignored, isTraced: false });
}

/** One for each open axis, with the position that the access itself uses; none unless all can be named. */
export function guardsFor(facts: ProgramFacts, stray: Stray): Guard[] {
  const { trial } = stray;
  const site = siteOf(stray);
  const place = site.calls[0] ?? site.span;
  const access = expressionAt(facts, place);
  const guards = openAxes(stray).map((axis) => {
    const positions = positionsAlong(facts, trial, axis).filter(
      ({ declaration }) => !declaration || declaration.span.last < place.first,
    );
    const used = positions.filter(({ index }) => mentions(access, derivedFrom(trial.kernel, [index])));
    const position = used.length > 0 ? used.at(-1) : positions.length === 1 ? positions[0] : undefined;
    return position && { ...position, limit: limitFor(facts, stray, axis) };
  });
  if (!guards.every((guard) => guard !== undefined)) return [];
  return guards.sort((a, b) => (a.declaration?.span.first ?? 0) - (b.declaration?.span.first ?? 0));
}

/** Undefined unless the kernel can name every limit. */
export function conditionOf(guards: readonly Guard[]): string | undefined {
  const isComplete = guards.length > 0 && guards.every(({ limit }) => limit);
  return isComplete ? guards.map(({ index, limit }) => `${index} < ${limit!.text}`).join(" && ") : undefined;
}
