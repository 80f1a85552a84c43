// `warpwise check`, from flags to output and exit status.
import * as l10n from "@vscode/l10n";
import {
  absolutePath,
  checkFiles,
  createRunners,
  findTargets,
  fixAll,
  newFindings,
  readBaseline,
  runToEnd,
  updateBaseline,
  type Baseline,
  type CheckOptions,
  type PlacedFinding,
  type Report,
} from "../../server/src/api";
import type { CheckFlags } from "./flags";
import { bundle } from "../package";
import { coloursFor } from "../terminal";
import { namerFor, printProblems, refuseBadConfiguration, workspaceOf } from "../workspace";
import { formatJson } from "./json";
import { isShown, type Outcome } from "./outcome";
import { createProgress } from "./progress";
import { formatSarif } from "./sarif";
import { formatText } from "./text";

export async function check(paths: readonly string[], flags: CheckFlags): Promise<number> {
  const nameOf = namerFor(paths);
  const workspace = workspaceOf(flags);
  let baseline = flags.baseline === undefined ? undefined : readBaseline(flags.baseline);
  const given = paths.map((each) => absolutePath(each));
  const targets = runToEnd(findTargets(given, workspace.projects));
  refuseBadConfiguration(workspace, targets.files, nameOf);
  printProblems(workspace.projects.problems, nameOf);

  const showsHints = flags.hints ?? false;
  const progress = createProgress(process.stderr);
  const runners = createRunners(workspace.sources, bundle, targets.files, flags.jobs);
  const options: CheckOptions = { runners, detail: flags.fix ? "texts" : "fixes", onProgress: progress.update };
  const checkAll = (): Promise<Report> => checkFiles(workspace, targets, options);
  const shownIn = (found: Report): PlacedFinding[] =>
    withoutKnown(found, baseline).report.findings.filter((finding) => isShown(finding, showsHints));
  const { report, fixed } = await (
    flags.fix ? fixAll(checkAll, shownIn) : checkAll().then((found) => ({ report: found, fixed: undefined }))
  ).finally(() => {
    progress.clear();
    for (const runner of runners) runner.stop();
  });

  printProblems(report.problems, nameOf);
  if (flags.writeBaseline !== undefined) {
    baseline = updateBaseline(flags.writeBaseline, report);
    const written = l10n.t(
      "Wrote the baseline {0}. Findings in it: {1}.",
      flags.writeBaseline,
      baseline.entries.length,
    );
    process.stderr.write(`${written}\n`);
  }
  const outcome: Outcome = { ...withoutKnown(report, baseline), nameOf, showsHints, fixed: fixed?.length };
  process.stdout.write(format(outcome, flags.format));
  return exitStatusOf(outcome.report);
}

function withoutKnown(report: Report, baseline: Baseline | undefined): Pick<Outcome, "report" | "baselined"> {
  if (!baseline) return { report };
  const findings = newFindings(report.findings, baseline);
  return { report: { ...report, findings }, baselined: report.findings.length - findings.length };
}

function format(outcome: Outcome, name: CheckFlags["format"]): string {
  switch (name) {
    case "text":
      return formatText(outcome, coloursFor(process.stdout));
    case "json":
      return formatJson(outcome);
    case "sarif":
      return formatSarif(outcome);
  }
}

function exitStatusOf({ problems, findings }: Report): number {
  if (problems.some(({ isRefusal }) => isRefusal)) return 2;
  return findings.some(({ severity }) => severity === "error" || severity === "warning") ? 1 : 0;
}
