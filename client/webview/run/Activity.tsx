import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import type { RunActivity } from "../../src/panel/protocol";
import { formatCount, type BuildDiagnostic } from "../../../toolchain/api";
import { ActionButton } from "../ui/Button";
import { Cure } from "../ui/Cure";
import { Bar } from "../ui/Figures";
import { Notice } from "../ui/Notice";
import { SourceLink } from "../ui/SourceLink";
import { useCapped } from "../ui/useCapped";

type ActivityOf<Kind> = Extract<RunActivity, { kind: Kind }>;

function describeProgress({ kernel, done, total }: NonNullable<ActivityOf<"running">["progress"]>): string {
  if (kernel === undefined) return l10n.t("{0} of {1} done", done, total);
  return l10n.t("{0}: {1} of {2} blocks done", kernel, formatCount(done), formatCount(total));
}

function Running({ program: name, mode, progress }: ActivityOf<"running">): JSX.Element {
  const titles = {
    trace: l10n.t("Running {0}…", name),
    benchmark: l10n.t("Benchmarking {0}…", name),
    sanitize: l10n.t("Checking {0}…", name),
    profile: l10n.t("Profiling {0}…", name),
    emulate: l10n.t("Running {0} on the CPU…", name),
  };
  return (
    <Notice tone="busy" title={titles[mode]} isBoxed>
      {progress && <Bar fraction={progress.done / progress.total} paint="used" />}
      {progress && <p class="muted">{describeProgress(progress)}</p>}
      <p class="muted">{l10n.t("Its output is in the terminal, where it can also read input.")}</p>
      <div class="buttons">
        <ActionButton action="showTerminal">{l10n.t("Show the terminal")}</ActionButton>
      </div>
    </Notice>
  );
}

function CompilerError({ file, line, column, message, cause, cure, command }: BuildDiagnostic): JSX.Element {
  return (
    <li class="notice-body">
      {file !== undefined && line !== undefined && <SourceLink place={{ file, line, column }} />}
      <code>{message}</code>
      {cause && <p>{cause}</p>}
      <Cure cure={cure} command={command} />
    </li>
  );
}

function BuildFailed({ program, diagnostics, isStale }: ActivityOf<"build-failed">): JSX.Element {
  const [errors, more] = useCapped(
    diagnostics.filter(({ severity }) => severity === "error"),
    3,
  );
  return (
    <Notice tone="fail" title={l10n.t("{0} did not build.", program)} isBoxed>
      {isStale && (
        <div class="byline">
          <span class="tag assumed">{l10n.t("Edited since")}</span>
        </div>
      )}
      <ul class="stack">
        {errors.map((error, index) => (
          <CompilerError key={index} {...error} />
        ))}
      </ul>
      {more}
      <div class="buttons">
        {errors.length > 0 && <ActionButton action="showProblems">{l10n.t("Show in Problems")}</ActionButton>}
        <ActionButton action="showTerminal">{l10n.t("Show the terminal")}</ActionButton>
      </div>
    </Notice>
  );
}

export function Activity({ activity }: { readonly activity: RunActivity }): JSX.Element | undefined {
  switch (activity.kind) {
    case "idle":
      return undefined;
    case "building":
      return (
        <Notice tone="busy" title={l10n.t("Building {0}…", activity.program)} isBoxed>
          {activity.step && <p class="muted">{activity.step}</p>}
        </Notice>
      );
    case "running":
      return <Running {...activity} />;
    case "build-failed":
      return <BuildFailed {...activity} />;
    case "refused":
      return (
        <Notice tone="fail" title={activity.explanation.cause} isBoxed>
          <Cure {...activity.explanation} />
          <div class="buttons">
            <ActionButton action="showEnvironment">{l10n.t("Check the environment")}</ActionButton>
          </div>
        </Notice>
      );
  }
}
