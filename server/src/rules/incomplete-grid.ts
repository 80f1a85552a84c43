import * as l10n from "@vscode/l10n";
import type {
  DroppedTile,
  LostSum,
  Misdealt,
  RepeatedSum,
  ShortGrid,
  WrongRows,
  WrongStride,
} from "../analysis/device/faults";
import { AXIS_NAMES } from "../analysis/values/basis";
import { isGenerated } from "../source/offset-map";
import { widenGrid } from "./fixes/grids";
import { mendIndex } from "./fixes/slips";
import { premisesOf } from "./severity";
import {
  describeDroppedTile,
  describeLostSum,
  describeMisdealt,
  describeRepeatedSum,
  describeRows,
  describeStride,
} from "./support/dealing-words";
import { CLEAR, withBuffer } from "./support/examples";
import { causeOf, type GridCause } from "./support/grid-causes";
import { defineRule, deviceFaults, isOfKind, type Found } from "./support/rule";
import { withAssumptions } from "./support/wording";

function cureFor(cause: GridCause, axis: string, isPython: boolean): string {
  switch (cause.kind) {
    case "rounded-down":
      return l10n.t("Round the number of blocks up.");
    case "swapped-axes":
      return l10n.t(
        "The grid's axes are swapped: compute its {0} from the length that the kernel checks along {0}.",
        axis,
      );
    case "comma":
      return l10n.t("In C++, (a, b) is just b, so these sizes have one dimension. Write dim3(a, b).");
    case "missing-axis":
      if (isPython)
        return l10n.t(
          "The launch has no size along {0}. Give the grid and the block a size for each axis that the kernel uses.",
          axis,
        );
      return l10n.t(
        "The launch has no size along {0}. Give the grid and the block as dim3, with a size for each axis that the kernel uses.",
        axis,
      );
    case "one-block":
      return l10n.t(
        "The kernel is written for one block, so more blocks would not help. Let each thread loop over the items, in steps of blockDim.{0}.",
        axis,
      );
    case "other-divisor":
      return l10n.t(
        "The grid counts on {0} items a block, but a block has {1} threads along {2}. Divide by the block's size.",
        cause.perBlock,
        cause.threads,
        axis,
      );
    case "other-length":
      return l10n.t(
        "The grid is computed for {0} items. Compute it from the length that the kernel checks.",
        cause.work,
      );
    case "fixed":
      return l10n.t("Compute the number of blocks from the number of items, or let each thread loop over them.");
  }
}

export const incompleteGrid = defineRule<
  | Found<ShortGrid>
  | Found<Misdealt>
  | Found<WrongRows>
  | Found<WrongStride>
  | Found<LostSum>
  | Found<RepeatedSum>
  | Found<DroppedTile>
>({
  id: "incomplete-grid",
  group: "bounds",
  severity: "warning",
  hidesContents: true,
  doc: () => ({
    summary: l10n.t("Part of the work gets no thread: the grid is too small, or the index is wrong."),
    why: l10n.t(
      "Integer division rounds down: 1000 / 256 is 3 blocks, which cover 768 elements. An index with no `blockIdx`, with `gridDim` for `blockDim`, or with `row * height` leaves elements out too. They keep their old values, and nothing fails. A loop over `n / TILE` tiles drops the last items in the same way. A sum goes as wrong where its tree stops a round early, or where every thread adds the total of its block.",
    ),
    limits: l10n.t(
      "It is silent for kernels that read `gridDim`, since they may stride over the grid, and where the host may see to the tail itself: it takes the remainder of the division or loops over the last items, or another launch goes on where this one stops.",
    ),
    bad: withBuffer(CLEAR, 1000, "clear<<<n / 256, 256>>>(v, n);"),
    good: withBuffer(CLEAR, 1000, "clear<<<(n + 255) / 256, 256>>>(v, n);"),
  }),

  check: (facts) => [
    ...deviceFaults(facts, "short-grid"),
    ...deviceFaults(facts, "misdealt"),
    ...deviceFaults(facts, "wrong-stride"),
    ...deviceFaults(facts, "lost-sum"),
    ...deviceFaults(facts, "repeated-sum"),
    ...deviceFaults(facts, "dropped-tile"),
    ...deviceFaults(facts, "wrong-rows").filter(({ fault }) => fault.pitch < fault.columns - 1),
  ],

  describe(witness, facts) {
    if (isOfKind(witness, "misdealt")) return describeMisdealt(witness);
    if (isOfKind(witness, "wrong-rows")) return describeRows(witness);
    if (isOfKind(witness, "wrong-stride")) return describeStride(witness);
    if (isOfKind(witness, "lost-sum")) return describeLostSum(witness);
    if (isOfKind(witness, "repeated-sum")) return describeRepeatedSum(witness);
    if (isOfKind(witness, "dropped-tile")) return describeDroppedTile(witness);
    const {
      fault: { axis, covered, work, guard, basis },
      trial,
    } = witness;
    const [first, last] = [covered, work - 1];
    const message = l10n.t(
      "The grid has {0} threads along {1} for {2} items, so items {3} to {4} are never processed. {5}",
      covered,
      AXIS_NAMES[axis],
      work,
      first,
      last,
      cureFor(causeOf(witness, facts), AXIS_NAMES[axis], isGenerated(facts.locate(trial.launch!.span))),
    );
    return {
      at: trial.launch!.configuration[0]!,
      harm: "fault",
      assumes: [!guard && "intent", ...premisesOf(basis)],
      message: withAssumptions(message, basis, trial),
      related: [
        [trial.case.divisions[axis], l10n.t("this division sets the number of blocks")],
        [guard, l10n.t("the kernel expects {0} items", work)],
      ],
    };
  },

  fix(witness, facts) {
    if (isOfKind(witness, "misdealt")) return mendIndex(witness, facts);
    return isOfKind(witness, "short-grid") ? widenGrid(witness, facts) : undefined;
  },
});
