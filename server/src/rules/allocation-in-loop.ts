import * as l10n from "@vscode/l10n";
import { program } from "./support/examples";
import { inLoop, loopWaste } from "./support/loops";
import { defineRule } from "./support/rule";
import { bufferText } from "./support/wording";

const [ALLOCATE, USE, FREE] = ["cudaMalloc(&scratch, 4096);", "cudaMemset(scratch, step, 4096);", "cudaFree(scratch);"];
const LOOP = "for (int step = 0; step < 100; step++)";

export const allocationInLoop = defineRule({
  id: "allocation-in-loop",
  group: "loops",
  severity: "info",
  doc: () => ({
    summary: l10n.t("A loop allocates and frees a buffer of the same size in every round."),
    why: l10n.t(
      "`cudaMalloc` and `cudaFree` go through the driver, and freeing waits for the GPU. Together they often cost more than a small kernel.",
    ),
    limits: l10n.t(
      "It is silent for a loop that is timed, for sizes that change, and for `cudaMallocAsync`, which pools its memory.",
    ),
    bad: program("", "float* scratch;", `${LOOP} {`, `  ${ALLOCATE}`, `  ${USE}`, `  ${FREE}`, "}"),
    good: program("", "float* scratch;", ALLOCATE, `${LOOP} ${USE}`, FREE),
  }),

  check: (facts) => loopWaste(facts, "allocation"),
  describe: (waste) =>
    inLoop(
      waste,
      l10n.t(
        "Each round allocates and frees {0} with the same size. Allocate it once, before the loop.",
        bufferText(waste.name),
      ),
    ),
});
