// Copies overlap each other and the kernels, so "the time of the copies" has several values. These say how they differ.
import * as l10n from "@vscode/l10n";
import { joinSentences } from "../system/sentences";
import { busyNs, timeBreakdown } from "./breakdown";
import { totalsOf } from "./compare";
import { copyStatistics, sum } from "./statistics";
import type { Report } from "./types";
import { formatDuration } from "./units";

const readsTheSame = (a: number, b: number): boolean => formatDuration(a) === formatDuration(b);

/** From the sum of the table of copies to the run's total. Empty where they agree. */
export function describeCopySum(report: Report): string {
  const { trace } = report;
  if (!trace) return "";
  const rowsNs = sum(copyStatistics(trace).map(({ totalNs }) => totalNs));
  const copiesNs = busyNs(trace, ({ kind }) => kind === "copy");
  const totalNs = totalsOf(report).copiesNs;
  return joinSentences([
    !readsTheSame(rowsNs, copiesNs) &&
      l10n.t(
        "Some of these ran side by side, so together they took {0}, less than their sum.",
        formatDuration(copiesNs),
      ),
    !readsTheSame(copiesNs, totalNs) &&
      l10n.t("With the memsets, the run's copies come to {0}.", formatDuration(totalNs)),
  ]);
}

/** From the run's total to the copies' share of where the time went. Empty where they agree. */
export function describeCopyShare(report: Report): string {
  const totalNs = totalsOf(report).copiesNs;
  const shareNs = timeBreakdown(report)?.parts.copies ?? totalNs;
  if (readsTheSame(shareNs, totalNs)) return "";
  return l10n.t(
    "Each moment counts once: the copies took {0}, and the part of that in which a kernel also ran is under Kernels.",
    formatDuration(totalNs),
  );
}
