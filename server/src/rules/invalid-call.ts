import * as l10n from "@vscode/l10n";
import type { Refusal } from "../analysis/checks/refusals";
import { passSymbol } from "./fixes/slips";
import { program } from "./support/examples";
import { defineRule, hostFaults } from "./support/rule";

const example = (symbol: string): string =>
  program("__constant__ float scale;", "float value = 2;", `cudaMemcpyToSymbol(${symbol}, &value, sizeof value);`);

function messageFor(reason: Refusal["reason"]): string {
  switch (reason) {
    case "wait-in-capture":
      return l10n.t(
        "This call waits for a stream that is being captured, so it fails and spoils the capture. Wait after cudaStreamEndCapture, and use asynchronous copies until then.",
      );
    case "allocation-in-capture":
      return l10n.t(
        "This allocation fails while a stream is being captured. Allocate before the capture, or use cudaMallocAsync.",
      );
    case "capture-of-default":
      return l10n.t(
        "The default stream cannot be captured, unless the program is built with a default stream for each thread. Create a stream for it.",
      );
    case "not-a-symbol":
      return l10n.t(
        "This is a pointer, where the call wants the variable itself, so it fails with cudaErrorInvalidSymbol. Pass the name of a __device__ or __constant__ variable, with no & and no cast.",
      );
    case "unrecorded-event":
      return l10n.t(
        "One of these events has never been recorded, so the call fails and gives no time. Call cudaEventRecord on both.",
      );
    case "uncreated":
      return l10n.t(
        "This stream or event was never created, so the call fails or crashes. Call cudaStreamCreate or cudaEventCreate first.",
      );
    case "destroyed":
      return l10n.t(
        "This stream or event has been destroyed, so the call fails or crashes. Destroy it once, after its last use.",
      );
    case "untimed-event":
      return l10n.t(
        "One of these events was created with cudaEventDisableTiming, so the call fails and gives no time.",
      );
  }
}

function causeText(reason: Refusal["reason"]): string {
  if (reason === "uncreated") return l10n.t("declared here");
  if (reason === "destroyed") return l10n.t("destroyed here");
  return reason.endsWith("event") ? l10n.t("the event is created here") : l10n.t("the capture begins here");
}

export const invalidCall = defineRule({
  id: "invalid-call",
  group: "answers",
  severity: "error",
  doc: () => ({
    summary: l10n.t("A call of the runtime must fail."),
    why: l10n.t(
      "The runtime only returns an error code. A program that does not look at it goes on with a constant that was never set, a graph that was never made or a time that was never measured.",
    ),
    limits: l10n.t(
      "While typing, it knows waits and allocations during a capture, pointers in place of symbols, and events that cannot be timed. A run on the CPU reports every call that fails. A stream or an event that was never created is known only in a local variable.",
    ),
    bad: example("&scale"),
    good: example("scale"),
  }),

  check: (facts) => hostFaults(facts, "refusal"),

  describe: ({ span, reason, cause }) => ({
    at: span,
    harm: reason === "capture-of-default" ? "risk" : "fault",
    message: messageFor(reason),
    related: [[cause, causeText(reason)]],
  }),

  fix: passSymbol,
});
