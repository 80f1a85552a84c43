import * as l10n from "@vscode/l10n";
import type { CostlyAccess } from "../analysis/device/faults";
import { canPad, padRows } from "./fixes/banks";
import { premisesOf } from "./severity";
import { defineRule, deviceFaults, type Found } from "./support/rule";
import { callRemark, launchRemark, withAssumptions } from "./support/wording";

const example = (columns: string): string => `__global__ void transpose(const float* in, float* out) {
  __shared__ float tile[32][${columns}];
  int x = threadIdx.x, y = threadIdx.y;
  tile[y][x] = in[y * 32 + x];
  __syncthreads();
  out[y * 32 + x] = tile[x][y];
}
`;

const SERIOUS_FACTOR = 16;

export const bankConflict = defineRule<Found<CostlyAccess>>({
  id: "bank-conflict",
  group: "access",
  severity: "info",
  doc: () => ({
    summary: l10n.t("A warp's access to shared memory takes at least four times the wavefronts it needs."),
    why: l10n.t(
      "Shared memory has 32 banks, each 4 bytes wide. Threads that want different words of one bank are served one after another, and each pass through the banks is one wavefront. Walking down a column of a tile 32 floats wide puts the whole warp in one bank.",
    ),
    limits: l10n.t(
      "The count is a prediction for one warp. It is a warning from 16 times the ideal. The compiler may merge neighbouring accesses into wider ones, which changes the count.",
    ),
    bad: example("32"),
    good: example("32 + 1"),
  }),

  check: (facts) => deviceFaults(facts, "costly-access").filter(({ fault }) => fault.site.space === "shared"),

  describe({ fault, trial }) {
    const { site, stride, transactions, ideal, basis } = fault;
    const advice = canPad(fault)
      ? l10n.t("Pad each row by one element.")
      : l10n.t("Let neighbouring threads use neighbouring words.");
    const message = l10n.t(
      "Neighbouring threads use '{0}' {1} bytes apart and meet in the same banks: {2} wavefronts a warp where {3} would do. {4}",
      site.array,
      stride,
      transactions,
      ideal,
      advice,
    );
    return {
      at: site.span,
      cause: `${trial.kernel.name} ${site.array} ${site.op}`,
      harm: transactions >= SERIOUS_FACTOR * ideal ? "risk" : "cost",
      assumes: premisesOf(basis),
      message: withAssumptions(message, basis, trial),
      related: [launchRemark(trial), callRemark(site)],
      subject: site.array,
    };
  },

  fix: padRows,
});
