import * as l10n from "@vscode/l10n";
import type { ExactFit, Overrun, Surplus } from "../analysis/device/faults";
import type { ProgramFacts } from "../analysis/facts";
import { fillsPadding, mayBePadded } from "../analysis/padding";
import { AXES, type Axis } from "../analysis/values/basis";
import type { Span } from "../syntax/ir";
import { contains, descendants } from "../syntax/walk";
import type { Fix } from "./finding";
import { fixOf, insertBeside, statementAt } from "./support/editing";
import { INDEX, withBuffer } from "./support/examples";
import { guardAccesses, isAssignedIn, missingGuard, type Guard } from "./support/guards";
import { defineRule, deviceFaults, type Found } from "./support/rule";
import { derivedFrom, mayWait, mentions } from "./support/threads";
import { allocationRemark, callRemark, launchRemark, severityOf, touchText, withAssumptions } from "./support/wording";

type Witness = Found<Overrun | Surplus | ExactFit>;

const MAX_SURPLUS_PLACES = 4;

const example = (body: string): string =>
  withBuffer(
    `__global__ void fill(float* v, int n) {\n  ${INDEX}\n  ${body}\n}`,
    1000,
    "fill<<<(n + 255) / 256, 256>>>(v, n);",
  );

/** One for each axis along which the grid has surplus threads that nothing stops; none unless all can be named. */
function guardsFor({ fault, trial }: Witness, facts: ProgramFacts): Guard[] {
  const { shape, limits } = trial.run;
  const site = fault.kind === "exact-fit" ? fault.site : fault.touch;
  const workAlong = (axis: Axis): number | undefined => {
    if (fault.kind !== "overrun" && axis === fault.axis) return fault.work;
    const rounding = trial.case.scenario.rounding[axis];
    if (rounding) return rounding.direction === "up" ? rounding.work : undefined;
    const isFlat = AXES.every((other) => other === axis || shape.block[other] * shape.grid[other] === 1);
    return fault.kind === "overrun" && isFlat ? fault.length : undefined;
  };
  const axes = AXES.filter((axis) =>
    fault.kind === "overrun" ? fault.unguarded.includes(axis) : axis === fault.axis || limits[axis] === undefined,
  ).filter((axis) => workAlong(axis) !== undefined);
  // A guard cures an overrun only if it stops the thread that makes it.
  const stops = (axis: Axis): boolean =>
    fault.kind !== "overrun" ||
    fault.touch.block[axis] * shape.block[axis] + fault.touch.thread[axis] >= workAlong(axis)! ||
    (axes.length > 1 && shape.grid[axis] * shape.block[axis] > workAlong(axis)!);
  const guards = axes.map((axis) => {
    const ignored = fault.kind === "surplus" && axis === fault.axis ? fault.ignoredLength : undefined;
    return missingGuard(facts, trial, site, axis, workAlong(axis)!, ignored);
  });
  return axes.some(stops) && guards.every((guard) => guard !== undefined) ? guards : [];
}

function conditionOf(guards: readonly Guard[]): string {
  return guards.map(({ index, limit }) => `${index} < ${limit}`).join(" && ");
}

function returnEarly({ fault, trial }: Witness, facts: ProgramFacts, guards: readonly Guard[]): Fix | undefined {
  const { statements } = trial.kernel.body!;
  const code = `if (${guards.map(({ index, limit }) => `${index} >= ${limit}`).join(" || ")}) return;`;
  const last = statements.findLast((statement) => guards.some(({ declaration }) => declaration === statement));
  // Code that already compares the index may have work for the surplus threads.
  const indices = derivedFrom(trial.kernel, ["threadIdx", "blockIdx"]);
  const comparesIndex = descendants(trial.kernel).some(
    (node) => node.kind === "binary" && /^([<>]=?|[=!]=)$/.test(node.operator) && mentions(node, indices),
  );
  const isSafe = fault.kind === "overrun" && !comparesIndex && guards.every(({ isTraced }) => isTraced);
  const placed = { statement: last ?? statements[0]!, isBare: false };
  return fixOf(
    l10n.t("Check {0}", conditionOf(guards)),
    isSafe,
    ...insertBeside(facts, placed, last ? "after" : "before", code),
  );
}

/** Every thread must still reach the barriers, so only the statement's stray accesses are guarded. */
function guardInPlace({ fault, trial }: Witness, facts: ProgramFacts, guards: readonly Guard[]): Fix | undefined {
  const site = fault.kind === "exact-fit" ? fault.site : fault.touch;
  const statement = statementAt(facts, site.calls[0] ?? site.span)?.statement;
  if (!statement || isAssignedIn(trial.kernel, new Set(guards.map(({ index }) => index)))) return undefined;
  const strays = trial.run.faults.flatMap((each) =>
    each.kind === "overrun" || each.kind === "surplus"
      ? each.touch.span
      : each.kind === "exact-fit"
        ? each.site.span
        : [],
  );
  const sites = trial.run.costs
    .map((cost) => cost.site)
    .filter(({ span, calls }) => strays.includes(span) && contains(statement.span, calls[0] ?? span));
  const condition = conditionOf(guards);
  return fixOf(l10n.t("Check {0}", condition), false, ...guardAccesses(facts, sites, () => condition));
}

function problemText({ fault, trial }: Witness): string {
  if (fault.kind === "exact-fit")
    return l10n.t(
      "The grid is rounded up and fits {0} exactly; with another size, surplus threads would run past {1}.",
      fault.work,
      fault.site.array,
    );
  const clause = touchText(fault.touch, trial);
  if (fault.kind === "overrun")
    return l10n.t("{0}, but {1} holds {2} elements.", clause, fault.touch.array, fault.length);
  if (fault.limitedBy) return l10n.t("{0}, though the kernel elsewhere stops its threads at {1}.", clause, fault.work);
  return fault.ignoredLength
    ? l10n.t("{0}, but {1} is {2} and the kernel never reads it.", clause, fault.ignoredLength, fault.work)
    : l10n.t("{0}, but the grid was rounded up from {1} and nothing stops the surplus threads.", clause, fault.work);
}

function lacksGuard({ fault, trial }: Witness, facts: ProgramFacts): boolean {
  if (fault.kind === "exact-fit") return true;
  if (fault.kind === "surplus")
    return !fault.isGuarded && !fillsPadding(trial, fault.touch.span) && !mayBePadded(facts, trial, fault.axis);
  return fault.unguarded.length > 0 && !trial.case.buffers.get(fault.touch.memoryKey)?.countedSize;
}

function writes({ fault }: Witness): boolean {
  return fault.kind !== "exact-fit" && fault.touch.op !== "load";
}

/** One guard cures all of a kernel's surplus accesses, so a few places say enough. */
function fewOfEachKernel(witnesses: readonly Witness[]): Witness[] {
  const told = new Map<object, Set<Span>>();
  return witnesses.filter(({ fault, trial: { kernel, case: each } }) => {
    if (fault.kind !== "surplus") return true;
    const places = told.get(kernel) ?? new Set();
    told.set(kernel, places);
    // A size picked only because the usual ones happened to fit is a weaker witness.
    const most = each.scenario.isForSurplusOnly ? 1 : MAX_SURPLUS_PLACES;
    return (places.size < most ? places.add(fault.touch.span) : places).has(fault.touch.span);
  });
}

export const missingBoundsCheck = defineRule<Witness>({
  id: "missing-bounds-check",
  group: "bounds",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("Surplus threads access memory past the end of a buffer."),
    why: l10n.t(
      "A grid is made of whole blocks, so it usually has more threads than there is data. Unless the kernel stops them, the surplus threads read or overwrite whatever lies after the buffer, often with no error.",
    ),
    limits: l10n.t(
      "Where the buffer's size is out of sight, the rule goes by a grid that was rounded up, by a length parameter that the kernel never reads, or by a guard on its other accesses, and names at most four places in a kernel. It is wrong if you padded such a buffer on purpose. A grid that fits exactly gets at most a hint.",
    ),
    bad: example("v[i] = 1;"),
    good: example("if (i < n) v[i] = 1;"),
  }),

  // A stray write does more harm than a stray read on the same line.
  check: (facts) =>
    fewOfEachKernel(
      deviceFaults(facts, "overrun", "surplus", "exact-fit")
        .filter((witness) => lacksGuard(witness, facts))
        .sort((a, b) => Number(writes(b)) - Number(writes(a))),
    ),

  describe(witness, facts) {
    const { fault, trial } = witness;
    const site = fault.kind === "exact-fit" ? fault.site : fault.touch;
    const guards = guardsFor(witness, facts);
    const problem = problemText(witness);
    const message =
      guards.length > 0 && guards.every(({ isGeneral }) => isGeneral)
        ? l10n.t("{0} Check {1} first.", problem, conditionOf(guards))
        : l10n.t("{0} Compare the thread's index with the length first.", problem);
    return {
      at: site.span,
      severity: fault.kind === "exact-fit" ? "hint" : fault.kind === "overrun" ? severityOf(fault.basis) : "warning",
      message: withAssumptions(message, fault.basis, trial),
      related: [
        launchRemark(trial),
        allocationRemark(site, trial),
        callRemark(site),
        [fault.kind === "surplus" ? fault.limitedBy : undefined, l10n.t("the threads are stopped here")],
      ],
    };
  },

  fix(witness, facts) {
    const guards = guardsFor(witness, facts);
    if (guards.length === 0) return undefined;
    const { run, kernel } = witness.trial;
    return (run.synchronises || mayWait(facts, kernel) ? guardInPlace : returnEarly)(witness, facts, guards);
  },
});
