import * as l10n from "@vscode/l10n";
import { withBuffer } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";
import { bufferText } from "./support/wording";

export const devicePointerOnHost = defineRule({
  id: "device-pointer-on-host",
  group: "host",
  severity: "error",
  doc: () => ({
    summary: l10n.t("Host code reads or writes through a pointer to device memory."),
    why: l10n.t(
      "Memory from `cudaMalloc` is on the GPU. The CPU cannot reach it, and the program crashes with a segmentation fault.",
    ),
    limits: l10n.t(
      "The allocation must be in sight. Of functions whose bodies are out of sight, only `memcpy`, `memset` and their like are known to use the pointer.",
    ),
    bad: withBuffer("", 256, "float first = v[0];"),
    good: withBuffer("", 256, "float first;", "cudaMemcpy(&first, v, sizeof first, cudaMemcpyDeviceToHost);"),
  }),

  check: (facts) => hostFaults(facts, "device-pointer-on-host"),

  describe: ({ span, name, allocation, isSymbol }) => ({
    at: span,
    message: isSymbol
      ? l10n.t(
          "{0} is a variable on the GPU, so the host reads a stand-in that no kernel changes. Fetch it with cudaMemcpyFromSymbol, or declare it __managed__.",
          name,
        )
      : l10n.t(
          "The host uses {0}, which is device memory, so the program crashes here. Copy it with cudaMemcpy, or allocate it with cudaMallocManaged.",
          bufferText(name),
        ),
    related: [[allocation, l10n.t("allocated here")]],
  }),
});
