import * as l10n from "@vscode/l10n";
import {
  compareWithBaseline,
  noticesOf,
  SEVERITIES,
  type Baseline,
  type Comparison,
  type PlacedFinding,
  type Problem,
  type Report,
} from "../../server/src/api";
import type { Namer } from "../workspace";
import type { CheckFlags } from "./flags";

/** What every format of `warpwise check` is made from. */
export interface Outcome {
  /** Without the findings that a baseline excuses. */
  readonly report: Report;
  readonly nameOf: Namer;
  readonly showsHints: boolean;
  readonly showsSuppressed: boolean;
  /** A change touched none of the files that there are to check. */
  readonly isUnaffected: boolean;
  /** How many of the findings shown --fix would fix; 0 with that flag. */
  readonly fixable: number;
  /** Present with --fix. */
  readonly fixed?: number;
  /** Present with --fix: how many findings were fixed in each file that it changed. */
  readonly fixedFiles?: ReadonlyMap<string, number>;
  /** Present with a baseline. */
  readonly baseline?: Comparison;
}

export function isShown({ severity }: PlacedFinding, showsHints: boolean): boolean {
  return showsHints || severity !== "hint";
}

export function withoutKnown(report: Report, baseline: Baseline | undefined): Pick<Outcome, "report" | "baseline"> {
  const comparison = baseline && compareWithBaseline(report, baseline);
  return { report: comparison ? { ...report, findings: comparison.fresh } : report, baseline: comparison };
}

/** Comments and baseline entries that excuse nothing, and would hide the next fault in their place. */
function leftoversOf({ report, baseline }: Outcome): Problem[] {
  const comments = report.unusedSuppressions.map(({ place, rule }) => ({
    file: place.file,
    place,
    message: rule
      ? l10n.t("This comment silences no finding of '{0}'. Take the rule out of it.", rule)
      : l10n.t("This comment silences no finding. Remove it."),
  }));
  const entries = (baseline?.stale ?? []).map(({ file, rule, code }) => ({
    file,
    message: l10n.t(
      "The baseline's entry for '{0}' at '{1}' is stale. Write the baseline again to drop it.",
      rule,
      code,
    ),
  }));
  return [...comments, ...entries].map((each) => ({ ...each, isRefusal: false }));
}

/** All that is said beside the findings. */
export function allNoticesOf(outcome: Outcome): Problem[] {
  return [...noticesOf(outcome.report), ...leftoversOf(outcome)];
}

/** Why --strict fails the check, if it does. */
export function strictComplaintAbout({ report, isUnaffected }: Outcome): string | undefined {
  if (report.checkedFiles.length === 0 && !isUnaffected)
    return l10n.t("--strict fails the check: no file was checked.");
  const unchecked = noticesOf(report).filter((notice) => notice.unchecked).length;
  return unchecked > 0 ? l10n.t("--strict fails the check. Parts left unchecked: {0}.", unchecked) : undefined;
}

export function exitStatusOf(outcome: Outcome, { failOn, strict }: CheckFlags): number {
  const { problems, findings } = outcome.report;
  if (problems.some(({ isRefusal }) => isRefusal)) return 2;
  const fails = ({ severity }: PlacedFinding): boolean => SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(failOn);
  return findings.some(fails) || (strict && strictComplaintAbout(outcome)) ? 1 : 0;
}
