// Which runs can be set against each other.
import * as l10n from "@vscode/l10n";
import type { HistoryEntry } from "./history-entry";
import { hasSucceeded } from "./outcome";

type Run = Pick<HistoryEntry, "mode" | "kernelsNs" | "outcome" | "problems" | "isUnchecked">;

/** The profiler replays each kernel at fixed clocks, so its times are not a trace's. */
function clockOf({ mode, kernelsNs, isUnchecked }: Run): "trace" | "profiler" | undefined {
  if (mode === "profile") return isUnchecked ? undefined : "profiler";
  return kernelsNs === undefined || mode === "emulate" ? undefined : "trace";
}

/** Undefined where the times of `run` can be set against those of `other`. */
export function whyNotCompared(other: Run, run: Run): string | undefined {
  if (other.mode === "emulate" || run.mode === "emulate")
    return l10n.t("A run on the CPU has no GPU times, so it is not compared with another run.");
  if (!clockOf(other) || !clockOf(run)) return l10n.t("One of the two runs has no kernel times to compare.");
  if (clockOf(other) !== clockOf(run))
    return l10n.t("Only one of the two runs is a profile, whose times are measured in another way.");
  // It did less work, which is no speed-up.
  // Some programs end with another status than 0 every time.
  const hasFailedNow = !hasSucceeded(run.outcome) && (hasSucceeded(other.outcome) || run.problems > 0);
  return run.outcome.kind === "exited" && !hasFailedNow
    ? undefined
    : l10n.t("This run was cut short, so its times are not compared.");
}

/** Why `run` is not set against the pinned one of `history`, if there is one. */
export function describeUnusedPin(history: readonly HistoryEntry[], run: Run & { id: string }): string | undefined {
  const pinned = history.find(({ isPinned, id }) => isPinned && id !== run.id);
  const reason = pinned && whyNotCompared(pinned, run);
  return reason && l10n.t("The pinned run was not used. {0}", reason);
}
