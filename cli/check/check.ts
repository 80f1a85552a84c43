// `warpwise check`, from flags to output and exit status.
import {
  absolutePath,
  checkFiles,
  countFixable,
  createRunners,
  fixAll,
  mayRaiseHints,
  readBaseline,
  type CheckOptions,
  type PlacedFinding,
  type Report,
} from "../../server/src/api";
import type { CheckFlags } from "./flags";
import { bundle } from "../package";
import { coloursFor } from "../terminal";
import { namerFor, printProblems, refuseBadConfiguration, workspaceOf } from "../workspace";
import { writeBaseline } from "./baseline";
import { formatGithub } from "./github";
import { formatGitlab } from "./gitlab";
import { formatJson } from "./json";
import { allNoticesOf, exitStatusOf, isShown, strictComplaintAbout, withoutKnown, type Outcome } from "./outcome";
import { createProgress } from "./progress";
import { formatSarif } from "./sarif";
import { select } from "./selection";
import { changedFiles, formatText } from "./text";

export async function check(paths: readonly string[], flags: CheckFlags): Promise<number> {
  const nameOf = namerFor(paths);
  const workspace = workspaceOf(flags);
  const { projects } = workspace;
  let baseline = flags.baseline === undefined ? undefined : readBaseline(flags.baseline);
  const given = paths.map((each) => absolutePath(each));
  const targets = await select(workspace, given, flags);
  refuseBadConfiguration(workspace, targets.files, nameOf);

  const showsHints = Boolean(flags.hints) || flags.failOn === "hint";
  const progress = createProgress(process.stderr);
  const runners = createRunners(workspace.sources, bundle, targets.files, flags.jobs);
  const hints = showsHints || flags.format === "json" || targets.files.some((file) => mayRaiseHints(projects, file));
  const showsFixes = flags.fix || ["text", "json", "sarif"].includes(flags.format);
  const detail = showsFixes ? { hints, texts: flags.fix } : "findings";
  const options: CheckOptions = { runners, detail, onProgress: progress.update };
  const checkAll = (): Promise<Report> => checkFiles(workspace, targets, options);
  const shownIn = (found: Report): PlacedFinding[] =>
    withoutKnown(found, baseline).report.findings.filter((finding) => isShown(finding, showsHints));
  const { report, fixed, fixedFiles } = await (
    flags.fix
      ? fixAll(checkAll, shownIn, { given, projects })
      : checkAll().then((found) => ({ report: found, fixed: undefined, fixedFiles: undefined }))
  ).finally(() => {
    progress.clear();
    for (const runner of runners) runner.stop();
  });

  if (flags.writeBaseline !== undefined) {
    const findings = report.findings.filter((finding) => isShown(finding, flags.failOn === "hint"));
    baseline = await writeBaseline(flags.writeBaseline, { ...report, findings });
  }
  const outcome: Outcome = {
    ...withoutKnown({ ...report, problems: [...projects.problems, ...report.problems] }, baseline),
    nameOf,
    showsHints,
    showsSuppressed: flags.suppressed,
    isUnaffected: targets.isUnaffected,
    fixable: flags.fix ? 0 : countFixable(shownIn(report), { given, projects }),
    fixed: fixed?.length,
    fixedFiles,
  };
  // The text has what was left unchecked in its body.
  printProblems(
    allNoticesOf(outcome).filter(({ unchecked }) => !unchecked || flags.format !== "text"),
    nameOf,
  );
  // The text and the JSON name them in their bodies.
  if (!["text", "json"].includes(flags.format))
    for (const line of changedFiles(outcome)) process.stderr.write(`${line}\n`);
  process.stdout.write(format(outcome, flags.format));
  const complaint = flags.strict && strictComplaintAbout(outcome);
  if (complaint) process.stderr.write(`warpwise: ${complaint}\n`);
  return exitStatusOf(outcome, flags);
}

function format(outcome: Outcome, name: CheckFlags["format"]): string {
  switch (name) {
    case "text":
      return formatText(outcome, coloursFor(process.stdout));
    case "json":
      return formatJson(outcome);
    case "sarif":
      return formatSarif(outcome);
    case "github":
      return formatGithub(outcome);
    case "gitlab":
      return formatGitlab(outcome);
  }
}
