// Did it work? A program can exit with 0 after every one of its launches has failed.
import * as l10n from "@vscode/l10n";
import { wasCutShort } from "./emulation/problems";
import { hasSucceeded, toolFailureOf } from "./outcome";
import { describeOutcome } from "./outcome-text";
import { problemsOf } from "./problems";
import type { Report } from "./types";

export interface RunVerdict {
  readonly kind: "sound" | "warnings" | "failed" | "stopped" | "not-done";
  readonly text: string;
}

export function verdictOf(report: Report): RunVerdict {
  const { outcome, mode, trace, sanitizer, emulation } = report;
  const problems = problemsOf(report);
  const hasErrors = problems.some(({ severity }) => severity === "error");
  if (emulation && wasCutShort(emulation))
    return { kind: "not-done", text: l10n.t("The program could not be run to its end on the CPU.") };
  if (!hasSucceeded(outcome))
    return { kind: outcome.kind === "cancelled" && !hasErrors ? "stopped" : "failed", text: describeOutcome(outcome) };
  if (hasErrors) return { kind: "failed", text: l10n.t("The program finished, but something went wrong.") };
  if (toolFailureOf(report)) {
    const text = mode === "sanitize" ? l10n.t("The program was not checked.") : l10n.t("The program was not profiled.");
    return { kind: "not-done", text };
  }
  if (problems.length > 0) return { kind: "warnings", text: l10n.t("The program finished, with warnings.") };
  if (sanitizer?.tools.length)
    return { kind: "sound", text: l10n.t("Nothing was found by {0}.", sanitizer.tools.join(", ")) };
  if (emulation?.kernels.length === 0) return { kind: "sound", text: l10n.t("Finished on the CPU. No kernel ran.") };
  if (emulation?.isComplete) return { kind: "sound", text: l10n.t("Finished on the CPU, and no fault was found.") };
  // Only a whole trace can vouch for every call.
  if (trace?.isComplete) return { kind: "sound", text: l10n.t("Finished with no failed call and no leak.") };
  return { kind: "sound", text: describeOutcome(outcome) };
}
