import * as l10n from "@vscode/l10n";
import type { LoopWaste } from "../analysis/checks/loops";
import { CLEAR, withBuffer } from "./support/examples";
import { inLoop, loopWaste } from "./support/loops";
import { defineRule } from "./support/rule";
import { bufferText } from "./support/wording";

const LAUNCH = "clear<<<n / 256, 256>>>(v, n);";
const DOWNLOAD = "cudaMemcpy(host, v, sizeof host, cudaMemcpyDeviceToHost);";

function messageFor({ what, name, bytes = 0 }: LoopWaste): string {
  const buffer = bufferText(name);
  if (what === "tiny-copies")
    return l10n.t(
      "Each round copies only {0} bytes, and pays for a whole transfer. Copy all of {1} in one call.",
      bytes,
      buffer,
    );
  if (what === "round-trip")
    return l10n.t(
      "Each round sends {0} to the GPU and back, and the host does not use it in between. Copy it in before the loop and out after.",
      buffer,
    );
  return what === "same-upload"
    ? l10n.t("Each round copies {0} to the GPU, though neither copy changes. Copy it once, before the loop.", buffer)
    : l10n.t("Each round copies {0} from the GPU, but the loop never reads it. Copy it once, after the loop.", buffer);
}

export const transferInLoop = defineRule<LoopWaste>({
  id: "transfer-in-loop",
  group: "loops",
  severity: "info",
  doc: () => ({
    summary: l10n.t("A loop copies data that could be copied once."),
    why: l10n.t(
      "A copy between host and device waits for the GPU and crosses a bus far slower than the GPU's memory. It often takes longer than the kernel.",
    ),
    limits: l10n.t(
      "It is silent for a loop that is timed, that prints, or that calls a function out of sight, and for asynchronous copies.",
    ),
    bad: withBuffer(
      CLEAR,
      1024,
      "float host[n];",
      "for (int step = 0; step < 100; step++) {",
      `  ${LAUNCH}`,
      `  ${DOWNLOAD}`,
      "}",
    ),
    good: withBuffer(CLEAR, 1024, "float host[n];", `for (int step = 0; step < 100; step++) ${LAUNCH}`, DOWNLOAD),
  }),

  check: (facts) => loopWaste(facts, "same-upload", "round-trip", "unread-download", "tiny-copies"),
  describe: (waste) => inLoop(waste, messageFor(waste)),
});
