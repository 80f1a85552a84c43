import * as l10n from "@vscode/l10n";
import type { LooseLimit, Overrun, Surplus, Wrapped, WrongRows } from "../analysis/device/faults";
import { premisesOf } from "./severity";
import { describeRows } from "./support/dealing-words";
import { INDEX, withBuffer } from "./support/examples";
import { defineRule, deviceFaults, isOfKind, type Description, type Found } from "./support/rule";
import {
  allocationRemark,
  callRemark,
  launchRemark,
  touchText,
  withAssumptions,
  withSizeAdvice,
} from "./support/wording";

const example = (guard: string): string =>
  withBuffer(
    `__global__ void fill(float* v, int n) {\n  ${INDEX}\n  if (${guard}) v[i] = 1;\n}`,
    1000,
    "fill<<<(n + 255) / 256, 256>>>(v, n);",
  );

function problemText({ fault, trial }: Found<Overrun | Surplus>): string {
  const clause = touchText(fault.touch, trial);
  if (fault.kind === "surplus")
    return l10n.t(
      "{0}, but the grid was rounded up from {1} items. The guard lets one thread too many through.",
      clause,
      fault.work,
    );
  const facts = [clause, fault.touch.array, fault.length];
  if (fault.dimension === "row")
    return l10n.t("{0}, but a row of {1} holds {2} elements. Keep the last index below {2}.", ...facts);
  if (fault.dimension === "rows") return l10n.t("{0}, but {1} has {2} rows. Keep the first index below {2}.", ...facts);
  if (fault.isAtWork) return withSizeAdvice(l10n.t("{0}, but {1} holds {2} elements.", ...facts));
  const bytes = fault.touch.memoryKey === "dynamic" ? trial.case.scenario.sharedBytes?.value : undefined;
  if (bytes && fault.touch.index >= 0)
    return l10n.t(
      "{0}, but {1} holds {2} elements: the launch gives each block {3} bytes of shared memory. Ask for more there, in bytes, or keep the index below {2}.",
      ...facts,
      bytes,
    );
  return fault.touch.index < 0
    ? l10n.t("{0}, before the start of {1}. Keep the index at 0 or above.", ...facts)
    : l10n.t("{0}, but {1} holds {2} elements. Keep the index below {2}.", ...facts);
}

function describeLimit({ fault: { site, limit, length } }: Found<LooseLimit>): Description {
  return {
    at: site.span,
    assumes: ["data"],
    message: l10n.t(
      "Data may pick {0}[{1}], but {0} holds {1} elements. Keep the index below {1}.",
      site.array,
      length,
    ),
    related: [[limit, l10n.t("this lets {0} through", length)]],
  };
}

function describeWrapped({ fault: { touch, length, basis }, trial }: Found<Wrapped>): Description {
  const message = l10n.t(
    "{0}, which is no neighbour of its own element: the thread stands at the edge of a side of {1} elements, and the index wraps round. Leave out the edge, or clamp the index.",
    touchText(touch, trial),
    length,
  );
  return {
    at: touch.span,
    cause: trial.kernel,
    assumes: ["edge-matters", ...premisesOf(basis)],
    message: withAssumptions(message, basis, trial),
    related: [launchRemark(trial), callRemark(touch)],
  };
}

type Witness = Found<Overrun | Surplus> | Found<WrongRows> | Found<LooseLimit> | Found<Wrapped>;

export const outOfBounds = defineRule<Witness>({
  id: "out-of-bounds",
  group: "bounds",
  severity: "error",
  doc: () => ({
    summary: l10n.t("An index leaves its array, in global, shared, constant or local memory."),
    why: l10n.t(
      "A guard that is off by one, a neighbour read at the edge, or a tile smaller than the block makes a thread touch memory that is not its own. The GPU reports this only when the address is far off.",
    ),
    limits: l10n.t(
      "The array's size must be in sight, or the grid must have been rounded up from it. Only the blocks at the start and the end of the work are evaluated, and only the first and last rounds of a long loop. An index that depends on data is judged only where the kernel's own limit on it is one too high.",
    ),
    bad: example("i <= n"),
    good: example("i < n"),
  }),

  check: (facts) => [
    ...deviceFaults(facts, "wrapped"),
    ...deviceFaults(facts, "loose-limit"),
    ...deviceFaults(facts, "wrong-rows").filter(({ fault }) => fault.pitch >= fault.columns - 1),
    ...deviceFaults(facts, "overrun", "surplus").filter(({ fault, trial }) => {
      if (fault.kind === "surplus") return fault.isGuarded;
      const isUnsized = fault.touch.memoryKey === "dynamic" && trial.case.scenario.sharedBytes?.value === 0;
      return fault.unguarded.length === 0 && !isUnsized && !trial.case.buffers.get(fault.touch.memoryKey)?.countedSize;
    }),
  ],

  describe(witness) {
    if (isOfKind(witness, "wrong-rows")) return describeRows(witness);
    if (isOfKind(witness, "loose-limit")) return describeLimit(witness);
    if (isOfKind(witness, "wrapped")) return describeWrapped(witness);
    const { fault, trial } = witness;
    const { touch, basis } = fault;
    return {
      at: touch.span,
      // A size that was chosen, or the launch's bytes of shared memory, may be the one cause of them all.
      cause: basis || touch.memoryKey === "dynamic" ? trial.kernel : undefined,
      assumes: [fault.kind === "surplus" ? "unseen-size" : fault.staysInside && "intent", ...premisesOf(basis)],
      message: withAssumptions(problemText(witness), basis, trial),
      related: [launchRemark(trial), allocationRemark(touch, trial), callRemark(touch)],
    };
  },
});
