import * as l10n from "@vscode/l10n";
import { isContinued } from "../analysis/continuation";
import type { ShortGrid } from "../analysis/device/faults";
import type { ProgramFacts, Trial } from "../analysis/facts";
import { isPlain, simpleName } from "../analysis/interpreter/shapes";
import { volume } from "../analysis/scenario";
import { AXIS_NAMES } from "../analysis/values/basis";
import { contains, descendants } from "../syntax/walk";
import { ancestorsOf, isSameCode } from "./support/editing";
import { CLEAR, withBuffer } from "./support/examples";
import { roundUp } from "./support/grids";
import { defineRule, deviceFaults, type Found } from "./support/rule";
import { mayWait, mentions } from "./support/threads";
import { severityOf, withAssumptions } from "./support/wording";

/** Whether the kernel does nothing outside its guard, and the host uses the number of blocks for this launch alone. */
function isExtraBlockHarmless({ fault, trial }: Found<ShortGrid>, facts: ProgramFacts): boolean {
  const { statements } = trial.kernel.body!;
  const position = statements.findIndex(({ span }) => contains(span, fault.guard!));
  const branch = statements[position];
  if (branch?.kind !== "if" || branch.otherwise || !contains(branch.condition.span, fault.guard!)) return false;
  const returns = descendants(branch.then).some(({ kind }) => kind === "return");
  const onlyComputes = statements
    .slice(0, position)
    .every(
      (each) =>
        each.kind === "declare" &&
        each.declarations.every((v) => v.kind === "variable" && v.initialiser && isPlain(v.initialiser)),
    );
  const usesBlock = statements.slice(position).some((each) => mentions(each, new Set(["blockIdx"])));
  const [division, ...others] = trial.case.divisions.filter((_, axis) => trial.case.scenario.rounding[axis]);
  if (!division || others.length > 0 || !onlyComputes || usesBlock || mayWait(facts, trial.kernel)) return false;
  if (!returns && position < statements.length - 1) return false;
  const path = ancestorsOf(facts, division);
  const twins = descendants(path[0]!).filter(
    ({ kind, span }) => kind === "binary" && isSameCode(facts, span, division),
  );
  const launches = descendants(path[0]!).filter(({ kind }) => kind === "launch");
  if (twins.some(({ span }) => span !== division && !launches.some((launch) => contains(launch.span, span))))
    return false;
  if (contains(trial.launch!.span, division)) return true;
  const variable = path.findLast((node) => node.kind === "variable");
  const uses = descendants(path[0]!).filter((node) => node.kind === "name" && simpleName(node) === variable?.name);
  return uses.length === 1 && contains(trial.launch!.configuration[0]!, uses[0]!.span);
}

/** One block that warms the GPU up, or only prints the first few items. */
function isMeantToBeSmall({ kernel, run, case: each }: Trial): boolean {
  const writes = [...run.footprints.values()].some(({ written }) => written);
  return volume(run.shape.grid) === 1 && !each.divisions.some(Boolean) && (!writes || /warm_?up/i.test(kernel.name));
}

export const incompleteGrid = defineRule<Found<ShortGrid>>({
  id: "incomplete-grid",
  group: "bounds",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("The grid has fewer threads than there is work, so the tail is never processed."),
    why: l10n.t(
      "Integer division rounds down: 1000 / 256 is 3 blocks, which cover 768 elements. The rest keep their old values, and nothing fails.",
    ),
    limits: l10n.t(
      "It is silent for kernels that read `gridDim`, since they may stride over the grid, and where the host may see to the tail itself: it takes the remainder of the division, or another launch goes on where this one stops.",
    ),
    bad: withBuffer(CLEAR, 1000, "clear<<<n / 256, 256>>>(v, n);"),
    good: withBuffer(CLEAR, 1000, "clear<<<(n + 255) / 256, 256>>>(v, n);"),
  }),

  check: (facts) =>
    deviceFaults(facts, "short-grid").filter(
      ({ trial }) =>
        trial.launch && !trial.launch.hasRemainder && !isMeantToBeSmall(trial) && !isContinued(trial, facts.trials),
    ),

  describe({ fault: { axis, covered, work, guard, basis }, trial }) {
    const [first, last] = [covered, work - 1];
    const message = l10n.t(
      "The grid has {0} threads along {1} for {2} items, so items {3} to {4} are never processed. Round the number of blocks up.",
      covered,
      AXIS_NAMES[axis],
      work,
      first,
      last,
    );
    return {
      at: trial.launch!.configuration[0]!,
      severity: guard ? severityOf(basis) : "warning",
      message: withAssumptions(message, basis, trial),
      related: [
        [trial.case.divisions[axis], l10n.t("this division sets the number of blocks")],
        [guard, l10n.t("the kernel expects {0} items", work)],
      ],
    };
  },

  // With no guard in the kernel, the extra block would run past the buffer.
  fix: (witness, facts) =>
    witness.fault.guard && roundUp(facts, witness.trial.case, isExtraBlockHarmless(witness, facts)),
});
