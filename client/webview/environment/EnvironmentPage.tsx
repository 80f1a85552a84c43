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

function RootCause({ report: { checks, rootCause, status } }: { readonly report: DoctorReport }): JSX.Element {
  const cause = checks.find(({ id }) => id === rootCause);
  if (cause)
    return (
      <Notice tone={cause.status} title={cause.summary} isBoxed>
        <Cure cure={cause.fix} command={cause.command} detail={cause.detail} />
      </Notice>
    );
  if (status !== "ok")
    return <Notice tone={status} title={l10n.t("Something is wrong. See the checks below.")} isBoxed />;
  const smokeTest = checks.find(({ id }) => id === "smoke-test");
  return (
    <Notice tone="ok" title={l10n.t("Everything fits together.")} isBoxed>
      <p class="muted">
        {smokeTest?.status === "ok"
          ? smokeTest.summary
          : l10n.t("To be sure, the smoke test compiles and runs a small kernel.")}
      </p>
    </Notice>
  );
}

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

function Checks({ report: { checks, rootCause } }: { readonly report: DoctorReport }): JSX.Element {
  const passed = checks.filter(({ status }) => status === "ok").length;
  return (
    <Section id="checks" title={l10n.t("Checks")} aside={l10n.t("{0} of {1} passed", passed, checks.length)} isWide>
      <ul class="checks">
        {checks.map((check) => (
          <CheckRow key={check.id} check={check} isRootCause={check.id === rootCause} />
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
          {report && <RootCause report={report} />}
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
