import * as l10n from "@vscode/l10n";
import type { Race, Touch } from "../analysis/device/faults";
import type { ProgramFacts } from "../analysis/facts";
import { useAtomic } from "./fixes/atomics";
import { INDEX } from "./support/examples";
import { ignoredAxis, otherAccessRemark, premisesOfRace, racesIn } from "./support/races";
import { defineRule, type Found } from "./support/rule";
import { blockText, callRemark, elementText, launchRemark, threadText, withAssumptions } from "./support/wording";

const example = (update: string): string =>
  `__global__ void sum(const float* v, float* total, int n) {\n  ${INDEX}\n  if (i < n) ${update}\n}\n`;

function problemText(race: Found<Race>, writer: Touch, other: Touch, program: ProgramFacts): string {
  const { fault, trial } = race;
  const facts = [
    threadText(writer, trial),
    blockText(writer, trial),
    elementText(writer),
    threadText(other, trial),
    blockText(other, trial),
  ];
  const ignored = ignoredAxis(race, program);
  if (ignored)
    return l10n.t(
      "Thread {0} of block {1} and thread {3} of block {4} both work on {2}, because the kernel never reads {5}. Make it part of the index, or launch fewer threads.",
      ...facts,
      ignored,
    );
  if (other.op !== "load" || other.span === writer.span)
    return l10n.t(
      "Thread {0} of block {1} and thread {3} of block {4} both write {2}, so one of the results is lost. Use an atomic, or give each its own element.",
      ...facts,
    );
  return fault.reach !== "grid" && (fault.acrossRoundsOf || fault.first === writer)
    ? l10n.t(
        "Thread {0} of block {1} writes {2}, which thread {3} of block {4} reads, so the result depends on their order. Put __syncthreads() between, or write to a second buffer.",
        ...facts,
      )
    : l10n.t(
        "Thread {0} of block {1} writes {2}, which thread {3} of block {4} reads, so the result depends on their order. Write to a second buffer, or use an atomic.",
        ...facts,
      );
}

export const globalRace = defineRule<Found<Race>>({
  id: "global-race",
  group: "barriers",
  severity: "error",
  doc: () => ({
    summary: l10n.t("Threads write one global address without atomics, or read what another thread is writing."),
    why: l10n.t(
      "Updates get lost, and a stencil that works in place reads a mix of old and new values. `__syncthreads` does not help between blocks: it orders the threads of one block only.",
    ),
    limits: l10n.t(
      "Threads that all store the same value are fine. A kernel that uses fences, locks or `volatile` global memory is not judged. Where data picks the address, it speaks only if there are far more threads than elements.",
    ),
    bad: example("*total += v[i];"),
    good: example("atomicAdd(total, v[i]);"),
  }),

  check: (facts) =>
    racesIn(facts, "global").sort((a, b) => Number(b.fault.reach === "grid") - Number(a.fault.reach === "grid")),

  describe(witness, facts) {
    const {
      fault: { first, second, reach, basis, dependsOnData },
      trial,
    } = witness;
    const [writer, other] = first.op === "load" ? [second, first] : [first, second];
    const problem = problemText(witness, writer, other, facts);
    const stated = dependsOnData ? l10n.t("{0} This happens only for some data.", problem) : problem;
    const message =
      reach === "grid" && !ignoredAxis(witness, facts)
        ? l10n.t("{0} __syncthreads does not order blocks.", stated)
        : stated;

    return {
      at: writer.span,
      cause: reach === "warp" ? trial.kernel : `${trial.kernel.name} ${writer.array}`,
      assumes: premisesOfRace(witness, facts),
      message: withAssumptions(message, basis, trial),
      related: [otherAccessRemark(other, writer), callRemark(writer), launchRemark(trial)],
    };
  },

  fix: useAtomic,
});
