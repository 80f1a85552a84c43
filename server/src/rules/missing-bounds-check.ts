import * as l10n from "@vscode/l10n";
import type { ProgramFacts } from "../analysis/facts";
import type { Span } from "../syntax/ir";
import { guardSurplus } from "./fixes/bounds";
import { conditionOf, guardsFor, siteOf, type Stray } from "./fixes/guards";
import { joinGuard } from "./fixes/slips";
import { premisesOf } from "./severity";
import { INDEX, withBuffer } from "./support/examples";
import { defineRule, deviceFaults } from "./support/rule";
import {
  allocationRemark,
  callRemark,
  launchRemark,
  touchText,
  withAssumptions,
  withSizeAdvice,
} from "./support/wording";

const example = (body: string): string =>
  withBuffer(
    `__global__ void fill(float* v, int n) {\n  ${INDEX}\n  ${body}\n}`,
    1000,
    "fill<<<(n + 255) / 256, 256>>>(v, n);",
  );

function problemText({ fault, trial }: Stray): string {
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
    ? l10n.t(
        "{0}, past the {2} elements that '{1}' counts. The kernel never checks against '{1}'.",
        clause,
        fault.ignoredLength,
        fault.work,
      )
    : l10n.t("{0}, but the grid was rounded up from {1} and nothing stops the surplus threads.", clause, fault.work);
}

function leakyGuardOf({ fault }: Stray): Span | undefined {
  return fault.kind === "exact-fit" ? undefined : fault.leakyGuard;
}

function withAdvice(problem: string, stray: Stray, facts: ProgramFacts): string {
  const { fault, trial } = stray;
  if (leakyGuardOf(stray))
    return l10n.t(
      "{0} The guard lets through a thread that is inside along only one axis: && and || are mixed up.",
      problem,
    );
  if (fault.kind === "overrun" && fault.isAtWork) return withSizeAdvice(problem);
  const condition = conditionOf(guardsFor(facts, stray));
  if (condition) return l10n.t("{0} Check {1} first.", problem, condition);
  return fault.kind === "overrun" && !fault.unguarded.some((axis) => trial.case.scenario.rounding[axis])
    ? l10n.t(
        "{0} If the thread has no work, compare its index with the length first. If it has, the allocation is too small or the stride too long.",
        problem,
      )
    : l10n.t("{0} Compare the thread's index with the length first.", problem);
}

function lacksGuard({ fault, trial }: Stray): boolean {
  if (fault.kind === "exact-fit") return true;
  if (fault.kind === "surplus") return !fault.isGuarded;
  return fault.unguarded.length > 0 && !trial.case.buffers.get(fault.touch.memoryKey)?.countedSize;
}

function writes({ fault }: Stray): boolean {
  return fault.kind !== "exact-fit" && fault.touch.op !== "load";
}

export const missingBoundsCheck = defineRule<Stray>({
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
    deviceFaults(facts, "overrun", "surplus", "exact-fit")
      .filter(lacksGuard)
      .sort((a, b) => Number(writes(b)) - Number(writes(a))),

  describe(witness, facts) {
    const { fault, trial } = witness;
    const site = siteOf(witness);
    const message = withAdvice(problemText(witness), witness, facts);
    return {
      at: site.span,
      harm: "fault",
      cause: trial.kernel,
      assumes: [
        fault.kind === "exact-fit" && (fault.ignoredLength ? "other-length" : "other-size"),
        fault.kind === "surplus" && "unseen-size",
        ...premisesOf(fault.basis),
      ],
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
    const guard = leakyGuardOf(witness);
    return guard ? joinGuard(guard, facts) : guardSurplus(witness, facts);
  },
});
