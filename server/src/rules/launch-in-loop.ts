import * as l10n from "@vscode/l10n";
import { CLEAR, withBuffer } from "./support/examples";
import { inLoop, loopWaste } from "./support/loops";
import { defineRule } from "./support/rule";

export const launchInLoop = defineRule({
  id: "launch-in-loop",
  group: "loops",
  severity: "info",
  doc: () => ({
    summary: l10n.t("A loop makes many small launches that could be one."),
    why: l10n.t(
      "Each launch has a fixed cost, and a small one leaves most of the GPU idle. If the rounds work on separate data, one larger grid does the same in a fraction of the time.",
    ),
    limits: l10n.t(
      "It compares what the first two rounds read and write. A time-step loop, whose rounds depend on each other, is fine; so are a timed loop and launches into streams.",
    ),
    bad: withBuffer(CLEAR, "256 * 256", "for (int row = 0; row < 256; row++) clear<<<1, 256>>>(v + row * 256, 256);"),
    good: withBuffer(CLEAR, "256 * 256", "clear<<<256, 256>>>(v, n);"),
  }),

  check: (facts) => loopWaste(facts, "launches"),
  describe: (waste) =>
    inLoop(
      waste,
      l10n.t(
        "Each round launches {0} on a small, separate part of the data. One launch with more blocks could do them all.",
        waste.name,
      ),
    ),
});
