import * as l10n from "@vscode/l10n";
import type { MissingSync } from "../analysis/checks/waits";
import { waitForGpu } from "./fixes/waits";
import { isPolled } from "./support/code";
import { program } from "./support/examples";
import { defineRule, hostFaults, type Description } from "./support/rule";
import { bufferText } from "./support/wording";

const HELLO = '#include <cstdio>\n\n__global__ void hello() { printf("Hello\\n"); }';

function describe({ reason, span, work, name }: MissingSync): Description {
  const launched = [work, l10n.t("launched here")] as const;
  switch (reason) {
    case "exit":
      return {
        at: span,
        message: l10n.t(
          "main ends without waiting for {0}, so its output and its errors may be lost. Call cudaDeviceSynchronize() after the launch.",
          name,
        ),
        related: [[work, l10n.t("main ends here")]],
      };
    case "managed":
      return {
        at: span,
        harm: "fault",
        message: l10n.t(
          "The host reads {0} while a kernel may still be writing it. Call cudaDeviceSynchronize() first.",
          bufferText(name),
        ),
        related: [launched],
      };
    case "copy":
      return {
        at: span,
        message: l10n.t(
          "The host reads {0} while an asynchronous copy may still be filling it. Wait for the stream first.",
          bufferText(name),
        ),
        related: [[work, l10n.t("the copy starts here")]],
      };
    case "stream":
      return {
        at: span,
        message: l10n.t(
          "The host reads {0} while an asynchronous copy may still be filling it: it has waited only for other streams. Wait for the copy's own.",
          bufferText(name),
        ),
        related: [[work, l10n.t("the copy starts here")]],
      };
    case "event":
      return {
        at: span,
        message: l10n.t(
          "This call fails and gives no time while {0} is still running. Call cudaEventSynchronize on the second event first.",
          name,
        ),
        related: [launched],
      };
    case "timer":
      return {
        at: span,
        message: l10n.t(
          "This timer stops while {0} may still be running, so it measures only the launch. Call cudaDeviceSynchronize() first.",
          name,
        ),
        related: [launched],
      };
  }
}

export const missingSync = defineRule<MissingSync>({
  id: "missing-sync",
  group: "host",
  severity: "warning",
  doc: () => ({
    summary: l10n.t("The host goes on before the GPU has finished."),
    why: l10n.t(
      "A launch and an asynchronous copy return at once. If `main` then ends, the kernel's output is lost; if the host reads the result, it gets old data; if a timer stops, it has timed nothing.",
    ),
    limits: l10n.t(
      "Streams are told apart only for a copy to the host, and where they are seen being created; otherwise any wait counts for all of them. A call of a function out of sight is taken as a possible wait. A graph is followed if it was captured, not if it was built node by node.",
    ),
    bad: program(HELLO, "hello<<<1, 1>>>();"),
    good: program(HELLO, "hello<<<1, 1>>>();", "cudaDeviceSynchronize();"),
  }),

  check: (facts) => hostFaults(facts, "missing-sync").filter((fault) => !isPolled(facts, fault)),
  describe: (fault) => ({ ...describe(fault), assumes: [fault.isPageable && "pageable-overlap"] }),

  fix: waitForGpu,
});
