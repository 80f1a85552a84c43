import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { RunState } from "../../src/panel/protocol";
import { programLabel, type Report } from "../../../toolchain/api";
import { act } from "../host";
import { ActionButton } from "../ui/Button";
import { Section } from "../ui/Section";
import { Untrusted, Welcome } from "../ui/Welcome";
import { Activity } from "./Activity";
import { Comparison } from "./Comparison";
import { History } from "./History";
import { Details, Findings, Results } from "./ReportSections";
import { Toolbar } from "./Toolbar";

interface RunPageProps {
  readonly state: RunState;
  readonly report?: Report;
  readonly isInEditor: boolean;
}

function FirstRun({ state: { hasNoGpu, program } }: { readonly state: RunState }): JSX.Element {
  const title = hasNoGpu ? l10n.t("Run CUDA with no GPU") : l10n.t("See where the GPU's time goes");
  const text = hasNoGpu
    ? l10n.t("Your program runs on the CPU, unchanged. Bad accesses, races and leaks are shown at their lines.")
    : l10n.t(
        "Open a .cu file and run it. Every kernel and copy is timed, and every failed call is shown at its line, with no change to your source.",
      );
  return (
    <Welcome title={title} text={text}>
      {program !== undefined && (
        <ActionButton action="run" icon="play" isPrimary>
          {hasNoGpu ? l10n.t("Run {0} on CPU", program) : l10n.t("Run {0}", program)}
        </ActionButton>
      )}
      <ActionButton action="newProject" isPrimary={program === undefined}>
        {l10n.t("New project")}
      </ActionButton>
      <ActionButton action="showEnvironment">{l10n.t("Check this machine")}</ActionButton>
      <ActionButton action="openReport">{l10n.t("Open a report")}</ActionButton>
    </Welcome>
  );
}

function Export({ report }: { readonly report: Report }): JSX.Element {
  return (
    <Section id="export" title={l10n.t("Export")}>
      <div class="buttons">
        <ActionButton action="exportReport" hint={l10n.t("A file that opens again in this panel")}>
          {l10n.t("Save report")}
        </ActionButton>
        {report.trace && (
          <ActionButton action="exportTrace" hint={l10n.t("The timeline as Chrome trace JSON")}>
            {l10n.t("Save for Perfetto")}
          </ActionButton>
        )}
        <ActionButton action="openReport">{l10n.t("Open a report")}</ActionButton>
      </div>
    </Section>
  );
}

export function RunPage({ state, report, isInEditor }: RunPageProps): JSX.Element {
  const { activity, isTrusted, history, comparison, notCompared, fileName } = state;
  // The verdict on another report, or on a new attempt, is at the top.
  useLayoutEffect(() => window.scrollTo(0, 0), [report?.id, fileName, activity.kind]);
  const isEarlier = activity.kind !== "idle";
  if (!report && !isTrusted) return <Untrusted />;
  if (!report && activity.kind === "idle") return <FirstRun state={state} />;
  return (
    <div class="page">
      <div class="wide stack">
        <Toolbar state={state} shownProgram={report && programLabel(report.program)} />
        {!isTrusted && (
          <button class="link" onClick={() => act("manageTrust")}>
            {l10n.t("Trust this workspace to run programs.")}
          </button>
        )}
        <div class="stack" role="status">
          <Activity activity={activity} />
        </div>
      </div>
      {report && (
        // The key drops the zoom and selection of the run before.
        <div key={report.id} class={isEarlier ? "page wide earlier" : "page wide"}>
          <Findings report={report} state={state} isInEditor={isInEditor} isEarlier={isEarlier} />
          <Results report={report} />
          {(comparison ?? notCompared) && <Comparison state={state} />}
          <Details report={report} />
          {history.length > 0 && <History state={state} shownId={fileName === undefined ? report.id : undefined} />}
          <Export report={report} />
        </div>
      )}
    </div>
  );
}
