import * as l10n from "@vscode/l10n";
import type { Divergence } from "../analysis/device/faults";
import { guardsFilling, uniteAtBarrier } from "./fixes/divergence";
import { GUESSED } from "../analysis/values/basis";
import { premisesOf } from "./severity";
import { defineRule, deviceFaults, type Found } from "./support/rule";
import { blockText, callRemark, launchRemark, threadText, withAssumptions } from "./support/wording";

const example = (round: string): string => `__global__ void sum(const float* in, float* out) {
  __shared__ float s[256];
  int t = threadIdx.x;
  s[t] = in[blockIdx.x * 256 + t];
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    ${round}
  }
  if (t == 0) out[blockIdx.x] = s[0];
}
`;

export const divergentBarrier = defineRule<Found<Divergence>>({
  id: "divergent-barrier",
  group: "barriers",
  severity: "error",
  doc: () => ({
    summary: l10n.t("Only some threads of a block reach a barrier."),
    why: l10n.t(
      "`__syncthreads` must be reached by every thread of the block. Otherwise the kernel may hang, or threads pass the barrier too early. Current GPUs tolerate threads that have returned, but what those threads should have stored is missing.",
    ),
    limits: l10n.t(
      "A condition that the whole block agrees on is fine. A condition on data is judged only where each thread tests its own element of global memory.",
    ),
    bad: example("if (t < step) {\n      s[t] += s[t + step];\n      __syncthreads();\n    }"),
    good: example("if (t < step) s[t] += s[t + step];\n    __syncthreads();"),
  }),

  check: (facts) => deviceFaults(facts, "divergence"),

  describe(witness, facts) {
    const { fault, trial } = witness;
    const { barrier, waiting, absent, exit, condition, basis } = fault;
    const who = [threadText(absent, trial), blockText(absent, trial), threadText(waiting, trial)];
    if (exit) {
      const message = l10n.t(
        "Thread {0} of block {1} returns here, while thread {2} goes on to a barrier and may use what it never stored, or lack its part of the result. Let every thread reach the barrier, and guard only the accesses.",
        ...who,
      );
      return {
        at: exit,
        harm: "risk",
        assumes: !fault.leavesGap ? ["exit-counts"] : basis & GUESSED ? ["guessed-shape"] : premisesOf(basis),
        message: withAssumptions(message, basis, trial),
        related: [[barrier, l10n.t("the barrier")], launchRemark(trial)],
      };
    }
    const message = guardsFilling(witness, facts)
      ? l10n.t(
          "Thread {0} of block {1} does not reach this barrier, while thread {2} waits at it. Let every thread reach it, and let those with no data store a value that leaves the result as it is.",
          ...who,
        )
      : l10n.t(
          "Thread {0} of block {1} does not reach this barrier, while thread {2} waits at it. Move the barrier to where every thread passes.",
          ...who,
        );
    return {
      at: barrier,
      cause: condition,
      assumes: [fault.dependsOnData && "data", ...premisesOf(basis)],
      message: withAssumptions(
        fault.dependsOnData ? l10n.t("{0} This happens only for some data.", message) : message,
        basis,
        trial,
      ),
      related: [[condition, l10n.t("this condition differs between threads")], callRemark(fault), launchRemark(trial)],
    };
  },

  fix: uniteAtBarrier,
});
