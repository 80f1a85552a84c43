// One verdict, one next step, and then each problem at its line.
import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import {
  describeGaps,
  describeUnavailable,
  formatCount,
  hasSucceeded,
  problemsOf,
  toolFailureOf,
  verdictOf,
  type Report,
  type RunProblem,
  type RunVerdict,
} from "../../../toolchain/api";
import { ActionButton, ReportButton } from "../ui/Button";
import { Cure } from "../ui/Cure";
import { Notice, type Tone } from "../ui/Notice";
import { openSource, placeText, SourceLink } from "../ui/SourceLink";
import { useCapped } from "../ui/useCapped";

interface VerdictProps {
  readonly report: Report;
  /** It was run here, and not opened from a file. */
  readonly isOwn: boolean;
}

const TONES: Readonly<Record<RunVerdict["kind"], Tone>> = {
  sound: "ok",
  warnings: "warn",
  failed: "fail",
  stopped: "info",
  "not-done": "warn",
};

const ENVIRONMENT_CAUSES = ["no-cuda-calls", "no-toolkit", "cupti-refused", "driver-too-old"];

function byLine(problems: readonly RunProblem[]): RunProblem[][] {
  const lines = new Map<unknown, RunProblem[]>();
  for (const problem of problems) {
    const key = problem.site ? `${problem.site.line}:${problem.site.file}` : problem;
    lines.set(key, [...(lines.get(key) ?? []), problem]);
  }
  return [...lines.values()];
}

/** Errors come first, so the first problem of a line is its worst. */
function Line({ problems }: { readonly problems: readonly RunProblem[] }): JSX.Element {
  const { severity, site, message } = problems[0]!;
  const notes = new Map(problems.flatMap(({ related }) => related).map((note) => [JSON.stringify(note), note]));
  return (
    <li>
      <Notice tone={severity === "error" ? "fail" : "warn"} title={site ? <SourceLink place={site} /> : message}>
        {problems.map((problem) => (
          <>
            {site && <p>{problem.message}</p>}
            {problem.cure && <p class="muted">{problem.cure}</p>}
          </>
        ))}
        {[...notes].map(([key, note]) => (
          <p key={key} class="muted">
            <SourceLink place={note.site} /> {note.message}
          </p>
        ))}
      </Notice>
    </li>
  );
}

function NextStep({
  report,
  problems,
  isOwn,
}: VerdictProps & { readonly problems: readonly RunProblem[] }): JSX.Element | undefined {
  const site = report.trace?.crashSite ?? problems[0]?.site;
  const isUnexplained = !hasSucceeded(report.outcome) && report.outcome.kind !== "cancelled";
  const step = problems.some(({ kind }) => kind === "fault") ? (
    <ReportButton action="findFault">{l10n.t("Find the line and the thread")}</ReportButton>
  ) : site ? (
    <button class="button" onClick={() => openSource(site)}>
      {l10n.t("Go to {0}", placeText(site))}
    </button>
  ) : (
    isUnexplained && isOwn && <ActionButton action="showTerminal">{l10n.t("Show the terminal")}</ActionButton>
  );
  return step ? <div class="buttons">{step}</div> : undefined;
}

/** What a check or a profile that gave nothing has to say. */
function NotDone({ report: { unavailable, mode, program } }: { readonly report: Report }): JSX.Element | undefined {
  if (!unavailable) return undefined;
  return (
    <>
      <Cure cure={describeUnavailable(unavailable)} detail={unavailable.detail} />
      {mode === "sanitize" && program.sources.length > 0 && !program.interpreter && (
        <div class="buttons">
          <ReportButton action="runOnCpu">{l10n.t("Check it on the CPU")}</ReportButton>
        </div>
      )}
    </>
  );
}

function gapsOf({ trace, sanitizer, emulation }: Report): string[] {
  const stoppedAt = emulation?.interrupted;
  return [
    ...(trace ? describeGaps(trace) : []),
    sanitizer?.isTruncated && l10n.t("The sanitizer found more than it lists. Mend these, then check again."),
    stoppedAt &&
      l10n.t(
        "'{0}' had finished {1} of its {2} blocks.",
        stoppedAt.kernel,
        formatCount(stoppedAt.blocksDone),
        formatCount(stoppedAt.blocks),
      ),
    stoppedAt?.site && l10n.t("It was stopped at line {0}.", stoppedAt.site.line),
    emulation?.isComplete === false &&
      !stoppedAt &&
      l10n.t("The program ended abruptly, so its last launches may be missing from the counts."),
  ].filter((gap) => typeof gap === "string");
}

export function Verdict({ report, isOwn }: VerdictProps): JSX.Element {
  const { unavailable } = report;
  // The headline already tells of a crash, and only lacks its line.
  const problems = problemsOf(report).filter(({ kind }) => kind !== "crash");
  const [lines, more] = useCapped(byLine(problems), 5);
  const { kind, text } = verdictOf(report);
  return (
    <>
      <div role="status">
        <Notice tone={TONES[kind]} title={text} isBoxed={kind !== "sound"}>
          {toolFailureOf(report) && kind === "not-done" ? (
            <NotDone report={report} />
          ) : (
            <NextStep report={report} problems={problems} isOwn={isOwn} />
          )}
        </Notice>
      </div>
      {lines.length > 0 && (
        <ul class="stack" aria-label={l10n.t("Problems")}>
          {lines.map((line, index) => (
            <Line key={index} problems={line} />
          ))}
        </ul>
      )}
      {more}
      {unavailable && kind !== "not-done" && (
        <Notice
          tone={unavailable.cause === "turned-off" || unavailable.cause === "no-cuda-calls" ? "info" : "warn"}
          title={describeUnavailable(unavailable)}
        >
          <Cure detail={unavailable.detail} />
          {isOwn && ENVIRONMENT_CAUSES.includes(unavailable.cause) && (
            <div class="buttons">
              <ActionButton action="showEnvironment">{l10n.t("Check the environment")}</ActionButton>
            </div>
          )}
        </Notice>
      )}
      {gapsOf(report).map((gap) => (
        <Notice key={gap} tone="info" title={gap} />
      ))}
    </>
  );
}
