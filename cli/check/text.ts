import * as l10n from "@vscode/l10n";
import {
  countBySeverity,
  countKernels,
  noticesOf,
  type Place,
  type PlacedFinding,
  type Severity,
} from "../../server/src/api";
import { printable, type Colours } from "../terminal";
import { describePlace, describeProblem, type Namer } from "../workspace";
import { frameOf } from "./frame";
import { isShown, type Outcome } from "./outcome";

export function formatText(outcome: Outcome, colours: Colours): string {
  const { report, nameOf, showsHints } = outcome;
  const unchecked = noticesOf(report).filter((notice) => notice.unchecked);
  // The cause is on standard error, and there is nothing to sum up.
  if (report.checkedFiles.length === 0 && unchecked.length === 0 && !outcome.isUnaffected) return "";
  const shown = report.findings.filter((finding) => isShown(finding, showsHints));
  const paragraphs = [
    ...shown.map((finding) => describeFinding(finding, nameOf, colours)),
    unchecked.map((problem) => describeProblem(problem, nameOf)),
    changedFiles(outcome),
    summarise(outcome, shown),
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : [])).join("\n");
}

export function changedFiles({ fixedFiles = new Map<string, number>(), nameOf }: Outcome): string[] {
  return [...fixedFiles].map(([file, count]) => l10n.t("Changed {0}. Fixes: {1}.", printable(nameOf(file)), count));
}

/** The first line has the form of a compiler's, which editors and CI systems know; so the severity stays English. */
function describeFinding(finding: PlacedFinding, nameOf: Namer, colours: Colours): string[] {
  const { place, severity, message, rule, related, fixes } = finding;
  const paints: Record<Severity, (text: string) => string> = {
    error: colours.red,
    warning: colours.yellow,
    info: colours.blue,
    hint: colours.cyan,
  };
  const where = (at: Place): string => printable(`${describePlace(at, nameOf)}:`);
  const frame = frameOf(finding.code, place);
  const margin = " ".repeat(String(place.line).length + 3);
  return [
    `${colours.bold(where(place))} ${paints[severity](`${severity}:`)} ${printable(message)} ${colours.dim(`[${rule}]`)}`,
    ...(frame ? [`  ${place.line} | ${frame.code}`, `${margin}| ${paints[severity](frame.carets)}`] : []),
    ...related.map((note) => `  ${where(note.place)} ${printable(note.message)}`),
    ...fixes.slice(0, 1).map(({ title }) => `  ${colours.green(l10n.t("Fix: {0}", printable(title)))}`),
  ];
}

export function summarise(
  { report, fixed, fixable, baseline, isUnaffected }: Outcome,
  shown: readonly PlacedFinding[],
): string[] {
  if (isUnaffected) return [l10n.t("The change touches no CUDA file that can be checked.")];
  const unchecked = noticesOf(report).filter((notice) => notice.unchecked).length;
  const counts = countBySeverity(report.findings);
  const kernels = countKernels(report);
  const refused = new Set(report.problems.filter(({ isRefusal }) => isRefusal).map(({ file }) => file)).size;
  const hidden = report.findings.length - shown.length;
  const lines = [
    l10n.t("Errors: {0}, warnings: {1}, info: {2}.", counts.error, counts.warning, counts.info),
    l10n.t(
      "Files checked: {0}. Kernels analysed: {1}, skipped: {2}.",
      report.checkedFiles.length,
      kernels.analysed,
      kernels.skipped,
    ),
    refused > 0 && l10n.t("Files refused, in whole or in part: {0}.", refused),
    unchecked > 0 && l10n.t("Parts left unchecked: {0}.", unchecked),
    fixed !== undefined && l10n.t("Fixed: {0}.", fixed),
    fixable > 0 && l10n.t("Safe to fix with --fix: {0}.", fixable),
    baseline && l10n.t("Known from the baseline and not shown: {0}.", baseline.known.length),
    report.suppressed.length > 0 && l10n.t("Silenced by comments: {0}.", report.suppressed.length),
    hidden > 0 && l10n.t("Hints, shown with --hints: {0}.", hidden),
    shown[0] && l10n.t("To read about a rule: warpwise rule {0}", shown[0].rule),
  ];
  return lines.filter((line) => typeof line === "string");
}
