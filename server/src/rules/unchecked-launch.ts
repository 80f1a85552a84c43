import * as l10n from "@vscode/l10n";
import { CHECK, checkLaunch } from "./fixes/launch-checks";
import { CLEAR, withBuffer } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";

const LAUNCH = "clear<<<n / 256, 256>>>(v, n);";

export const uncheckedLaunch = defineRule({
  id: "unchecked-launch",
  group: "host",
  severity: "hint",
  doc: () => ({
    summary: l10n.t("Nothing asks whether a launch worked."),
    why: l10n.t(
      "A launch that the GPU refuses fails silently, and `cudaDeviceSynchronize` does not report it. Only `cudaGetLastError` and `cudaPeekAtLastError` do.",
    ),
    limits: l10n.t("One check counts for all the launches before it. A caller in another file may do the checking."),
    bad: withBuffer(CLEAR, 1024, LAUNCH),
    good: withBuffer(`#include <cstdio>\n\n${CLEAR}`, 1024, LAUNCH, CHECK),
  }),

  check: (facts) => hostFaults(facts, "unchecked-launch"),

  describe: ({ span }) => ({
    at: { ...span, last: span.first },
    message: l10n.t("If this launch fails, nothing will say so. Check cudaGetLastError() after it."),
  }),

  fix: checkLaunch,
});
