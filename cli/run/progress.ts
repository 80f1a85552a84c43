// What a run is busy with, on standard error.
import * as l10n from "@vscode/l10n";
import { formatCount, type RunProgress } from "../../toolchain/api";
import { printable } from "../terminal";

/** The program writes to the same terminal, so a long kernel gets whole lines, and ever fewer. */
const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 30_000;

function lineFor(progress: RunProgress): string | undefined {
  switch (progress.kind) {
    case "preparing-tracer":
      return l10n.t("Compiling the tracer, once for this toolkit…");
    case "preparing-emulator":
      return l10n.t("Compiling the emulator, once for this toolkit…");
    case "translating":
      return progress.kernel && l10n.t("Translating '{0}' for the CPU…", progress.kernel.replace(/<.*/s, ""));
    case "emulating":
      return l10n.t(
        "'{0}': {1} of {2} blocks…",
        progress.kernel.replace(/<.*/s, ""),
        formatCount(progress.blocksDone),
        formatCount(progress.blocks),
      );
    case "timing-baseline":
      return l10n.t("Timing the CPU baseline…");
    case "running":
      if (progress.tool) return l10n.t("Checking with {0}…", progress.tool);
      return progress.step === 2 ? l10n.t("Repeating the run, {0} times in all…", progress.steps) : undefined;
    default:
      return undefined;
  }
}

export function progressPrinter(say: (line: string) => void): (progress: RunProgress) => void {
  let [shownAt, pauseMs] = [performance.now(), FIRST_PAUSE_MS];
  return (progress) => {
    if (progress.kind === "emulating") {
      if (performance.now() - shownAt < pauseMs) return;
      pauseMs = Math.min(pauseMs * 1.5, LONGEST_PAUSE_MS);
    }
    shownAt = performance.now();
    const line = lineFor(progress);
    if (line) say(printable(line));
  };
}
