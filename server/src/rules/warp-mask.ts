import * as l10n from "@vscode/l10n";
import type { GarbageUse, WrongMask } from "../analysis/device/faults";
import { nameAllLanes } from "./fixes/slips";
import { premisesOf } from "./severity";
import { defineRule, deviceFaults, type Description, type Found } from "./support/rule";
import { blockText, callRemark, launchRemark, threadText, withAssumptions } from "./support/wording";

const example = (mask: string): string => `__global__ void share(int* v) {
  int t = threadIdx.x;
  v[t] = __shfl_sync(${mask}, v[t], 0);
}
`;

function problemOf({ fault, trial }: Found<WrongMask | GarbageUse>): Pick<Description, "at" | "message"> {
  if (fault.kind === "wrong-mask") {
    const { caller, name, mask, lane } = fault;
    const facts = [threadText(caller, trial), blockText(caller, trial), name, `0x${mask.toString(16)}`, lane];
    const message = fault.isLeftOut
      ? l10n.t(
          "Thread {0} of block {1} calls {2} with the mask {3}, which leaves out its own lane, {4}. The mask must name every lane that makes the call.",
          ...facts,
        )
      : l10n.t(
          "Thread {0} of block {1} calls {2} with the mask {3}, but lane {4} of its warp never makes the call. Let the whole warp make it, or take the mask from __ballot_sync before the branch.",
          ...facts,
        );
    return { at: fault.span, message };
  }
  const { span, reader, absent } = fault.source as Extract<GarbageUse["source"], { what: "absent-lane" }>;
  const message = l10n.t(
    "Thread {0} of block {1} takes a value from lane {2}, which is not there, and that reaches a result. Keep the whole warp in the shuffle, with a neutral value in the lanes that have no data.",
    threadText(reader, trial),
    blockText(reader, trial),
    absent,
  );
  return { at: span, message };
}

export const warpMask = defineRule<Found<WrongMask | GarbageUse>>({
  id: "warp-mask",
  group: "answers",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("The mask of a warp function is not the lanes that call it."),
    why: l10n.t(
      "`__shfl_sync`, `__ballot_sync` and their relatives wait for the lanes that the mask names. A lane that calls without being named, or a value from a lane that does not call, is undefined, and a lane that never comes may hang the warp.",
    ),
    limits: l10n.t(
      "A mask or a branch that depends on data is not judged. A lane that has left the kernel, or has nothing more to do, need not come; a shuffle that reads from one is reported only if the value reaches a result.",
    ),
    bad: example("0xffff"),
    good: example("0xffffffff"),
  }),

  check: (facts) =>
    deviceFaults(facts, "wrong-mask", "garbage").filter(
      ({ fault }) => fault.kind !== "garbage" || fault.source.what === "absent-lane",
    ),

  describe(witness) {
    const { fault, trial } = witness;
    const { at, message } = problemOf(witness);
    return {
      at,
      assumes: premisesOf(fault.basis),
      message: withAssumptions(message, fault.basis, trial),
      related: [callRemark(fault), launchRemark(trial)],
    };
  },

  fix: ({ fault }, facts) => (fault.kind === "wrong-mask" ? nameAllLanes(fault, facts) : undefined),
});
