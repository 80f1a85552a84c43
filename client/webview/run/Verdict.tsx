// Did it work? A program can exit with 0 after every one of its launches has failed.
import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import {
  describeGaps,
  describeOutcome,
  describeUnavailable,
  hasSucceeded,
  problemsOf,
  type Report,
  type RunProblem,
} from "../../../toolchain/api";
import { ActionButton } from "../ui/Button";
import { Cure } from "../ui/Cure";
import { Notice, type Tone } from "../ui/Notice";
import { SourceLink } from "../ui/SourceLink";
import { useCapped } from "../ui/useCapped";

function headline({ outcome, trace, sanitizer }: Report, problems: readonly RunProblem[]): [Tone, string] {
  const errors = problems.filter(({ severity }) => severity === "error").length;
  if (!hasSucceeded(outcome))
    return [outcome.kind === "cancelled" && errors === 0 ? "info" : "fail", describeOutcome(outcome)];
  if (errors > 0) return ["fail", l10n.t("The program finished, but something went wrong.")];
  if (problems.length > 0) return ["warn", l10n.t("The program finished, with warnings.")];
  if (sanitizer?.tools.length) return ["ok", l10n.t("Nothing was found by {0}.", sanitizer.tools.join(", "))];
  // Only a whole trace can vouch for every call.
  if (trace?.isComplete) return ["ok", l10n.t("Finished with no failed call and no leak.")];
  return ["ok", describeOutcome(outcome)];
}

function Problem({
  problem: { kind, severity, message, cure, site, related },
}: {
  readonly problem: RunProblem;
}): JSX.Element {
  return (
    <li>
      <Notice tone={severity === "error" ? "fail" : "warn"} title={site ? <SourceLink place={site} /> : message}>
        {site && <p>{message}</p>}
        {cure && <p class="muted">{cure}</p>}
        {related.map((note, index) => (
          <p key={index} class="muted">
            <SourceLink place={note.site} /> {note.message}
          </p>
        ))}
        {kind === "fault" && (
          <div class="buttons">
            <ActionButton action="sanitize">{l10n.t("Find the line and the thread")}</ActionButton>
          </div>
        )}
      </Notice>
    </li>
  );
}

export function Verdict({ report }: { readonly report: Report }): JSX.Element {
  const { unavailable, trace, sanitizer } = report;
  const problems = problemsOf(report);
  // The headline already tells of a crash, and only lacks its line.
  const [shown, more] = useCapped(
    problems.filter(({ kind }) => kind !== "crash"),
    5,
  );
  const [tone, title] = headline(report, problems);
  const gaps = trace ? describeGaps(trace) : [];
  if (sanitizer?.isTruncated)
    gaps.push(l10n.t("The sanitizer found more than it lists. Mend these, then check again."));
  return (
    <>
      <div role="status">
        <Notice tone={tone} title={title} isBoxed={tone !== "ok"}>
          {trace?.crashSite && <SourceLink place={trace.crashSite} />}
        </Notice>
      </div>
      {shown.length > 0 && (
        <ul class="stack" aria-label={l10n.t("Problems")}>
          {shown.map((problem, index) => (
            <Problem key={index} problem={problem} />
          ))}
        </ul>
      )}
      {more}
      {unavailable && (
        <Notice
          tone={unavailable.cause === "turned-off" || unavailable.cause === "no-cuda-calls" ? "info" : "warn"}
          title={describeUnavailable(unavailable)}
        >
          <Cure detail={unavailable.detail} />
        </Notice>
      )}
      {gaps.map((gap) => (
        <Notice key={gap} tone="info" title={gap} />
      ))}
    </>
  );
}
