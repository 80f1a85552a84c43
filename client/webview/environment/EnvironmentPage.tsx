import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import type { EnvironmentState } from "../../src/panel/protocol";
import type { Check, DoctorReport, GpuStatus } from "../../../toolchain/api";
import { act } from "../host";
import { ActionButton, IconButton } from "../ui/Button";
import { Cure } from "../ui/Cure";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { Untrusted, Welcome } from "../ui/Welcome";
import { Chain } from "./Chain";
import { LiveGpus } from "./LiveGpus";
import { Toolkits } from "./Toolkits";
import { firstToMend, Verdict } from "./Verdict";

function CheckRow({ check, isRootCause }: { readonly check: Check; readonly isRootCause: boolean }): JSX.Element {
  const { status, title, summary, fix, command, detail } = check;
  return (
    <li>
      <Notice tone={status} title={<strong>{title}</strong>}>
        <p class={fix ? undefined : "muted"}>{summary}</p>
        {!isRootCause && <Cure cure={fix} command={command} detail={detail} />}
      </Notice>
    </li>
  );
}

function Checks({ report }: { readonly report: DoctorReport }): JSX.Element {
  const { checks } = report;
  const passed = checks.filter(({ status }) => status === "ok").length;
  return (
    <Section id="checks" title={l10n.t("Checks")} aside={l10n.t("{0} of {1} passed", passed, checks.length)} isWide>
      <ul class="checks">
        {checks.map((check) => (
          <CheckRow key={check.id} check={check} isRootCause={check === firstToMend(report)} />
        ))}
      </ul>
    </Section>
  );
}

function Progress({ activity, error }: EnvironmentState): JSX.Element | undefined {
  if (activity === "checking")
    return <Notice tone="busy" title={l10n.t("Checking the GPU, the driver and the compilers…")} />;
  if (activity === "smoke-test") return <Notice tone="busy" title={l10n.t("Compiling and running a small kernel…")} />;
  return error ? <Notice tone="fail" title={error} isBoxed /> : undefined;
}

interface EnvironmentPageProps {
  readonly state: EnvironmentState;
  readonly gpuStatus?: GpuStatus;
}

export function EnvironmentPage({ state, gpuStatus }: EnvironmentPageProps): JSX.Element {
  const { isTrusted, activity, report } = state;
  const isBusy = activity !== "idle";
  if (!isTrusted) return <Untrusted />;
  return (
    <div class="page">
      <div class="wide stack">
        <div class="stack" role="status">
          <Progress {...state} />
          {report && <Verdict report={report} />}
        </div>
        {!report && !isBusy && (
          <Welcome
            title={l10n.t("Is CUDA set up?")}
            text={l10n.t(
              "Check that the GPU, the driver, the toolkit and the host compiler fit together. Nothing is changed.",
            )}
          >
            <ActionButton action="checkEnvironment" isPrimary>
              {l10n.t("Check now")}
            </ActionButton>
          </Welcome>
        )}
        {report && (
          <div class="buttons">
            <ActionButton action="smokeTest" isDisabled={isBusy} hint={l10n.t("Compile and run a small kernel")}>
              {l10n.t("Smoke test")}
            </ActionButton>
            <ActionButton
              action="copyEnvironmentReport"
              hint={l10n.t("As Markdown for a forum, without your user name")}
            >
              {l10n.t("Copy report")}
            </ActionButton>
            <IconButton icon="refresh" label={l10n.t("Check again")} onClick={() => act("checkEnvironment")} />
          </div>
        )}
      </div>
      {report && <Chain report={report} />}
      {/* With no driver, the root cause has said all that there is to say. */}
      {gpuStatus && (gpuStatus.kind === "ok" || report?.gpus.length !== 0) && (
        <LiveGpus status={gpuStatus} selected={report?.selectedGpu} />
      )}
      {report && <Toolkits report={report} />}
      {report && <Checks report={report} />}
      {report && <p class="wide caption">{report.system.name}</p>}
    </div>
  );
}
