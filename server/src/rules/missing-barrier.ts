import * as l10n from "@vscode/l10n";
import type { Race, ReusedStorage } from "../analysis/device/faults";
import { orderAccesses } from "./fixes/barriers";
import { otherAccessRemark, premisesOfRace, racesIn } from "./support/races";
import { defineRule, deviceFaults, isOfKind, type Description, type Found } from "./support/rule";
import { callRemark, elementText, launchRemark, threadText, withAssumptions } from "./support/wording";

const example = (barrier: string): string => `__global__ void reverse(int* v) {
  __shared__ int s[128];
  int t = threadIdx.x;
  s[t] = v[t];${barrier}
  v[t] = s[127 - t];
}
`;

function problemText({ fault, trial }: Found<Race>): string {
  const { first, second, acrossRoundsOf, dependsOnData } = fault;
  const facts = [threadText(second, trial), elementText(second), threadText(first, trial)];
  if (dependsOnData)
    return l10n.t("Depending on the data, threads {0} and {2} both reach {1}, with no barrier between.", ...facts);
  if (second.op === "load")
    return l10n.t("Thread {0} reads {1}, which thread {2} writes with no barrier between.", ...facts);
  if (first.op !== "load") return l10n.t("Threads {0} and {2} both write {1}, with no barrier between.", ...facts);
  return acrossRoundsOf
    ? l10n.t("Thread {0} overwrites {1} in the loop's next round, while thread {2} may still be reading it.", ...facts)
    : l10n.t("Thread {0} overwrites {1}, while thread {2} may still be reading it.", ...facts);
}

function describeReuse({ span, earlier, name, calls }: ReusedStorage): Description {
  return {
    at: span,
    harm: "risk",
    message: l10n.t(
      "This collective works in {0}, which slower threads may still be using for the one before. Put __syncthreads() between them.",
      name,
    ),
    related: [[earlier, l10n.t("the one before")], callRemark({ calls })],
  };
}

export const missingBarrier = defineRule<Found<Race> | Found<ReusedStorage>>({
  id: "missing-barrier",
  group: "barriers",
  severity: "error",
  doc: () => ({
    summary: l10n.t("Two threads meet on a shared address with no barrier between them."),
    why: l10n.t(
      "Threads of a block run in no fixed order. One may read a value before it is stored, or overwrite a tile that another is still reading. Since Volta this holds within a warp too.",
    ),
    limits: l10n.t(
      "Threads that store the same value do not conflict. Within a warp, `volatile` accesses and shuffles are taken as deliberate. Any call or PTX that is not understood is taken as a possible barrier, and addresses that depend on data are mostly not judged.",
    ),
    bad: example(""),
    good: example("\n  __syncthreads();"),
  }),

  // Of two races on one line, __syncwarp would mend only the one within a warp.
  check: (facts) => [
    ...racesIn(facts, "shared").sort((a, b) => Number(a.fault.reach === "warp") - Number(b.fault.reach === "warp")),
    ...deviceFaults(facts, "reused-storage"),
  ],

  describe(witness, facts) {
    if (isOfKind(witness, "reused-storage")) return describeReuse(witness.fault);
    const { fault, trial } = witness;
    const { first, second, reach, basis } = fault;
    const problem = problemText(witness);
    const isAlike = first.span === second.span && first.op === second.op;
    const message =
      first.span === second.span && !fault.acrossRoundsOf
        ? l10n.t("{0} Use an atomic, or let one thread do it.", problem)
        : reach === "warp"
          ? l10n.t(
              "{0} They are in one warp, but its threads need not run in step. Put __syncwarp() or __syncthreads() between.",
              problem,
            )
          : l10n.t("{0} Put __syncthreads() between.", problem);
    return {
      at: second.span,
      cause:
        reach === "warp" || isAlike ? trial.kernel : `${trial.kernel.name} ${second.array} ${first.op} ${second.op}`,
      assumes: premisesOfRace(witness, facts),
      message: withAssumptions(message, basis, trial),
      related: [otherAccessRemark(first, second), callRemark(second), launchRemark(trial)],
    };
  },

  fix: (witness, facts) => (isOfKind(witness, "race") ? orderAccesses(witness, facts) : undefined),
});
