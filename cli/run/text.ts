// A report, for a terminal. What went wrong comes last, where the eye rests.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import {
  adviceFor,
  compareReports,
  describeAdvice,
  describeBaselineProblem,
  describeCopyShare,
  describeCopySum,
  describeGaps,
  describeOutcome,
  describeUnavailable,
  formatBytes,
  formatDuration,
  formatNumber,
  formatPercent,
  historyEntryOf,
  joinSentences,
  problemsOf,
  speedupOf,
  timeBreakdown,
  verdictOf,
  whyNotCompared,
  type Report,
  type RunProblem,
  type Site,
} from "../../toolchain/api";
import { printable, type Colours } from "../terminal";
import { emulationSummary, emulationTables } from "./emulation-text";
import { benchmarkTable, breakdownTable, comparisonTable, copyTable, kernelTables, profileTables } from "./tables";

function placed(site: Site | undefined, text: string): string {
  if (!site) return text;
  const relative = path.relative(".", site.file);
  return `${relative.startsWith("..") ? site.file : relative}:${site.line}: ${text}`;
}

function problemLines({ site, severity, message, rule, cure, related }: RunProblem, colours: Colours): string[] {
  const label = severity === "error" ? colours.red(l10n.t("error")) : colours.yellow(l10n.t("warning"));
  const details = [...(cure ? [cure] : []), ...related.map((note) => placed(note.site, note.message))];
  return [
    `${printable(placed(site, ""))}${label}: ${printable(message)}${rule ? ` [${rule}]` : ""}`,
    ...details.map((line) => `  ${printable(line)}`),
  ];
}

function summaryLines(report: Report): string[] {
  const { trace, unavailable, outcome, wallNs, mode, profile, sanitizer, emulation } = report;
  // A crash with a known line is listed among the problems.
  const ending = trace?.crashSite ? [] : [emulation ? verdictOf(report).text : describeOutcome(outcome)];
  // Under a tool, the wall time is mostly the tool's.
  if (mode === "trace" || mode === "benchmark") ending.push(l10n.t("Wall time: {0}.", formatDuration(wallNs)));
  const lines = [joinSentences(ending), ...(emulation ? emulationSummary(emulation) : [])];
  if (trace?.devices.length) {
    const names = trace.devices.map(({ name }) => name).join(", ");
    const utilisation = formatPercent(timeBreakdown(report)?.gpuUtilisation ?? 0);
    lines.push(
      l10n.t(
        "{0}: kernels ran for {1} of the time from its first work to its last. Peak memory: {2}.",
        names,
        utilisation,
        formatBytes(trace.peakDeviceBytes),
      ),
    );
  }
  if (sanitizer?.tools.length && sanitizer.findings.length === 0)
    lines.push(l10n.t("No fault was found by {0}.", sanitizer.tools.join(", ")));
  if (sanitizer?.isTruncated)
    lines.push(l10n.t("The sanitizer stopped listing faults at its limit. Mend these and run it again."));
  if (profile?.launchLimit)
    lines.push(l10n.t("Only the first {0} launches of each kernel were measured.", profile.launchLimit));
  if (unavailable)
    lines.push(describeUnavailable(unavailable), ...(unavailable.detail?.split("\n").map((line) => `  ${line}`) ?? []));
  return [...lines, ...(trace ? describeGaps(trace) : [])];
}

function speedupLines(report: Report): string[] {
  const { baseline } = report;
  const speedup = speedupOf(report);
  const problem = baseline && describeBaselineProblem(baseline);
  if (!baseline || !speedup) return problem ? [problem] : [];
  const { cpuNs, kernelsNs, kernelsAndCopiesNs, withoutCopies, withCopies, wholeProgram } = speedup;
  return [
    l10n.t("Speed-up over '{0}', which took {1}", baseline.name, formatDuration(cpuNs)),
    l10n.t("{0}× for the kernels alone ({1})", formatNumber(withoutCopies), formatDuration(kernelsNs)),
    l10n.t("{0}× with the copies ({1})", formatNumber(withCopies), formatDuration(kernelsAndCopiesNs)),
    ...(wholeProgram
      ? [l10n.t("{0}× for the whole program ({1})", formatNumber(wholeProgram), formatDuration(report.wallNs))]
      : []),
  ];
}

function comparisonLines(reference: Report, report: Report): string[] {
  const refusal = whyNotCompared(historyEntryOf(reference), historyEntryOf(report));
  if (refusal) return [refusal];
  const comparison = compareReports(reference, report);
  const when = new Date(reference.createdAt).toLocaleString("sv");
  const lines = comparisonTable(comparison, l10n.t("Against {0}", when));
  if (lines.length === 0) return [];
  if (comparison.differences.includes("arguments")) lines.push(l10n.t("The two runs had different arguments."));
  if (comparison.differences.includes("gpu")) lines.push(l10n.t("The two runs used different GPUs."));
  if (!comparison.wall.isNoiseMeasured && report.mode !== "profile")
    lines.push(l10n.t("The noise is estimated. Use --benchmark for both runs to measure it."));
  return lines;
}

export function reportAsText(report: Report, reference: Report | undefined, colours: Colours): string {
  const { trace, benchmark, profile, emulation } = report;
  const advice = adviceFor(report).map((each) => placed(each.site, describeAdvice(each)));
  const headed = [
    [...breakdownTable(report), describeCopyShare(report)].filter(Boolean),
    ...(trace ? [...kernelTables(trace), [...copyTable(trace), describeCopySum(report)].filter(Boolean)] : []),
    ...(emulation ? emulationTables(emulation) : []),
    ...(profile ? profileTables(profile) : []),
    benchmark ? benchmarkTable(benchmark) : [],
    speedupLines(report),
    reference ? comparisonLines(reference, report) : [],
    advice.length > 0 ? [l10n.t("Advice"), ...advice] : [],
  ].map((lines) => lines.map((line, index) => (index === 0 ? colours.bold(printable(line)) : printable(line))));
  const problems = problemsOf(report).flatMap((problem) => problemLines(problem, colours));
  const sections = [summaryLines(report).map(printable), ...headed, problems];
  return `${sections.flatMap((lines) => (lines.length > 0 ? [lines.join("\n")] : [])).join("\n\n")}\n`;
}
