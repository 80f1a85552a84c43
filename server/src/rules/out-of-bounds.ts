import * as l10n from "@vscode/l10n";
import { INDEX, withBuffer } from "./support/examples";
import { defineRule, deviceFaults } from "./support/rule";
import { allocationRemark, callRemark, launchRemark, severityOf, touchText, withAssumptions } from "./support/wording";

const example = (guard: string): string =>
  withBuffer(
    `__global__ void fill(float* v, int n) {\n  ${INDEX}\n  if (${guard}) v[i] = 1;\n}`,
    1000,
    "fill<<<(n + 255) / 256, 256>>>(v, n);",
  );

export const outOfBounds = defineRule({
  id: "out-of-bounds",
  group: "bounds",
  severity: "error",
  doc: () => ({
    summary: l10n.t("An index leaves its array, in global, shared, constant or local memory."),
    why: l10n.t(
      "A guard that is off by one, a neighbour read at the edge, or a tile smaller than the block makes a thread touch memory that is not its own. The GPU reports this only when the address is far off.",
    ),
    limits: l10n.t(
      "The array's size must be in sight. Only the first block, its neighbours and the last block are evaluated, and only the first and last rounds of a long loop. An index that depends on data is not judged.",
    ),
    bad: example("i <= n"),
    good: example("i < n"),
  }),

  check: (facts) =>
    deviceFaults(facts, "overrun").filter(({ fault, trial }) => {
      const isUnsized = fault.touch.memoryKey === "dynamic" && trial.case.scenario.sharedBytes?.value === 0;
      return fault.unguarded.length === 0 && !isUnsized && !trial.case.buffers.get(fault.touch.memoryKey)?.countedSize;
    }),

  describe({ fault: { touch, length, basis }, trial }) {
    const clause = touchText(touch, trial);
    const message =
      touch.index < 0
        ? l10n.t("{0}, before the start of {1}. Keep the index at 0 or above.", clause, touch.array)
        : l10n.t("{0}, but {1} holds {2} elements. Keep the index below {2}.", clause, touch.array, length);
    return {
      at: touch.span,
      severity: severityOf(basis),
      message: withAssumptions(message, basis, trial),
      related: [launchRemark(trial), allocationRemark(touch, trial), callRemark(touch)],
    };
  },
});
