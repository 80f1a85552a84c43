import * as l10n from "@vscode/l10n";
import { CLEAR, withBuffer } from "./support/examples";
import { inLoop, loopWaste } from "./support/loops";
import { defineRule } from "./support/rule";

const LAUNCH = "clear<<<n / 256, 256>>>(v, n);";

export const syncInLoop = defineRule({
  id: "sync-in-loop",
  group: "loops",
  severity: "info",
  doc: () => ({
    summary: l10n.t("A loop waits for the GPU in every round, and does nothing with the result."),
    why: l10n.t(
      "Launches in one stream already run in order. Waiting after each leaves the GPU idle until the host sends the next.",
    ),
    limits: l10n.t(
      "It is silent for a loop that is timed, that prints, that copies, or in which the host reads memory. Waiting can be worth its cost while you look for a failing kernel.",
    ),
    bad: withBuffer(
      CLEAR,
      1024,
      "for (int step = 0; step < 100; step++) {",
      `  ${LAUNCH}`,
      "  cudaDeviceSynchronize();",
      "}",
    ),
    good: withBuffer(CLEAR, 1024, `for (int step = 0; step < 100; step++) ${LAUNCH}`, "cudaDeviceSynchronize();"),
  }),

  check: (facts) => loopWaste(facts, "sync"),
  describe: (waste) =>
    inLoop(
      waste,
      l10n.t("Each round waits for the GPU, though the host uses no result in the loop. Wait once, after it."),
    ),
});
