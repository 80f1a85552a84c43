import * as l10n from "@vscode/l10n";
import type { CostlyAccess } from "../analysis/device/faults";
import { premisesOf } from "./severity";
import { defineRule, deviceFaults, type Found } from "./support/rule";
import { callRemark, launchRemark, withAssumptions } from "./support/wording";

const example = (row: string, column: string): string => `__global__ void scale(const float* in, float* out, int n) {
  int row = blockIdx.${row} * blockDim.${row} + threadIdx.${row};
  int col = blockIdx.${column} * blockDim.${column} + threadIdx.${column};
  if (row < n && col < n) out[row * n + col] = 2 * in[row * n + col];
}
`;

function adviceFor({ contiguousAlong, isTranspose }: CostlyAccess): string {
  if (isTranspose) return l10n.t("Pass the data through a tile in shared memory, so that both sides are contiguous.");
  if (contiguousAlong === "loop")
    return l10n.t("Let neighbouring threads take neighbouring elements, and the loop take the long steps.");
  return contiguousAlong
    ? l10n.t("Let threadIdx.x choose the column.")
    : l10n.t("Store the data so that neighbouring threads use neighbouring elements.");
}

export const uncoalescedAccess = defineRule<Found<CostlyAccess>>({
  id: "uncoalesced-access",
  group: "access",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("A warp's access to global memory takes several times the transactions it needs."),
    why: l10n.t(
      "Global memory moves in sectors of 32 bytes. When the 32 threads of a warp use addresses far apart, each gets a sector of its own, and most of the bandwidth is wasted.",
    ),
    limits: l10n.t(
      "The count is a prediction for one warp, and takes no account of caches. It speaks from four times the ideal, and from any excess where the axes are swapped in a block at least 8 threads wide. It is a warning at four times where swapping the axes would cure it, and information otherwise. Neighbouring fields that a thread uses together count as one access.",
    ),
    bad: example("x", "y"),
    good: example("y", "x"),
  }),

  check: (facts) => deviceFaults(facts, "costly-access").filter(({ fault }) => fault.site.space === "global"),

  describe({ fault, trial }) {
    const { site, stride, transactions, ideal, contiguousAlong, isTranspose, isSerious, basis } = fault;
    const facts = [site.array, stride, transactions, ideal, adviceFor(fault)];
    const message =
      site.op === "load"
        ? l10n.t(
            "Neighbouring threads read '{0}' {1} bytes apart: {2} transactions a warp where {3} would do. {4}",
            ...facts,
          )
        : l10n.t(
            "Neighbouring threads write '{0}' {1} bytes apart: {2} transactions a warp where {3} would do. {4}",
            ...facts,
          );
    return {
      at: site.span,
      cause: `${trial.kernel.name} ${site.array} ${site.op}`,
      harm: isSerious && contiguousAlong && contiguousAlong !== "loop" && !isTranspose ? "risk" : "cost",
      assumes: premisesOf(basis),
      message: withAssumptions(message, basis, trial),
      related: [launchRemark(trial), callRemark(site)],
      subject: site.array,
    };
  },
});
