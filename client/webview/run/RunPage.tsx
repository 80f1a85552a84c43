import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { isBusy, type RunState } from "../../src/panel/protocol";
import type { Report } from "../../../toolchain/api";
import { act } from "../host";
import { ActionButton } from "../ui/Button";
import { Section } from "../ui/Section";
import { Untrusted, Welcome } from "../ui/Welcome";
import { Activity } from "./Activity";
import { Comparison } from "./Comparison";
import { History } from "./History";
import { Details, Findings, Results } from "./ReportSections";

interface RunPageProps {
  readonly state: RunState;
  readonly report?: Report;
  readonly isInEditor: boolean;
}

function Toolbar({ state }: { readonly state: RunState }): JSX.Element {
  const isDisabled = isBusy(state.activity) || !state.isTrusted;
  return (
    <div class="buttons toolbar">
      {isBusy(state.activity) ? (
        <ActionButton action="stop" icon="stop" isPrimary>
          {l10n.t("Stop")}
        </ActionButton>
      ) : (
        <ActionButton
          action="run"
          icon="play"
          isPrimary
          isDisabled={isDisabled}
          hint={l10n.t("Build, run and time the program")}
        >
          {l10n.t("Run")}
        </ActionButton>
      )}
      <ActionButton
        action="sanitize"
        isDisabled={isDisabled}
        hint={l10n.t("Look for bad accesses and races with compute-sanitizer")}
      >
        {l10n.t("Check")}
      </ActionButton>
      <ActionButton
        action="profile"
        isDisabled={isDisabled}
        hint={l10n.t("Measure bandwidth and occupancy with Nsight Compute")}
      >
        {l10n.t("Profile")}
      </ActionButton>
      <ActionButton
        action="benchmark"
        isDisabled={isDisabled}
        hint={l10n.t("Repeat the run for a median and its spread")}
      >
        {l10n.t("Benchmark")}
      </ActionButton>
    </div>
  );
}

function FirstRun(): JSX.Element {
  return (
    <Welcome
      title={l10n.t("See where the GPU's time goes")}
      text={l10n.t(
        "Open a .cu file and run it. Every kernel and copy is timed, and every failed call is shown at its line, with no change to your source.",
      )}
    >
      <ActionButton action="run" icon="play" isPrimary>
        {l10n.t("Run this file")}
      </ActionButton>
      <ActionButton action="newProject">{l10n.t("New project")}</ActionButton>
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
  const { activity, isTrusted, isStale, history, comparison } = state;
  if (!report && !isTrusted) return <Untrusted />;
  if (!report && activity.kind === "idle") return <FirstRun />;
  return (
    <div class="page">
      <div class="wide stack">
        <Toolbar state={state} />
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
        <div key={report.id} class={activity.kind === "idle" ? "page wide" : "page wide earlier"}>
          <Findings report={report} isStale={isStale} isInEditor={isInEditor} isEarlier={activity.kind !== "idle"} />
          <Results report={report} />
          {comparison && <Comparison state={state} {...comparison} />}
          <Details report={report} />
          {history.length > 0 && <History state={state} shownId={report.id} />}
          <Export report={report} />
        </div>
      )}
    </div>
  );
}
