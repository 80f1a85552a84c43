// The one thing to read first on the Environment page, and the one thing to do.
import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import type { Check, DoctorReport } from "../../../toolchain/api";
import { ActionButton } from "../ui/Button";
import { Cure } from "../ui/Cure";
import { Notice } from "../ui/Notice";

function missingTool({ checks }: DoctorReport): Check | undefined {
  return checks.find(({ id, status }) => (id === "toolkit" || id === "host-compiler") && status === "fail");
}

/** With no card there is no driver to mend, and all that matters is what a run on the CPU needs. */
export function firstToMend(report: DoctorReport): Check | undefined {
  const cause = report.checks.find(({ id }) => id === report.rootCause);
  return cause?.problem === "no-nvidia-gpu" ? missingTool(report) : cause;
}

export function Verdict({ report }: { readonly report: DoctorReport }): JSX.Element {
  const { checks, status, gpus } = report;
  const cause = firstToMend(report);
  const hasNoCard = checks.some(({ problem }) => problem === "no-nvidia-gpu");
  if (cause)
    return (
      <Notice tone={cause.status} title={cause.summary} isBoxed>
        <Cure cure={cause.fix} command={cause.command} detail={cause.detail} />
        {hasNoCard && (
          <p class="muted">{l10n.t("There is no NVIDIA GPU here, so programs will then run on the CPU.")}</p>
        )}
        {gpus.length === 0 && !missingTool(report) && (
          <p class="muted">{l10n.t("Until then, programs run on the CPU.")}</p>
        )}
      </Notice>
    );
  if (hasNoCard)
    return (
      <Notice tone="info" title={l10n.t("There is no NVIDIA GPU here, so programs run on the CPU.")} isBoxed>
        <p class="muted">
          {l10n.t("Everything for that is installed. Timings, and libraries such as cuBLAS, need a GPU.")}
        </p>
        <div class="buttons">
          <ActionButton action="newProject" isPrimary>
            {l10n.t("New project")}
          </ActionButton>
        </div>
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
