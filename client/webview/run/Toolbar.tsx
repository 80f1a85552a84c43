import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { isBusy, type RunState } from "../../src/panel/protocol";
import { act } from "../host";
import { ActionButton } from "../ui/Button";

/** With no GPU there is one way to run, and this says why. */
function NoGpu(): JSX.Element {
  return (
    <p class="caption">
      {l10n.t("No working GPU was found.")}{" "}
      <button class="link" onClick={() => act("showEnvironment")}>
        {l10n.t("See why")}
      </button>
    </p>
  );
}

function OtherRuns({
  isDisabled,
  isScript,
}: {
  readonly isDisabled: boolean;
  readonly isScript?: boolean;
}): JSX.Element {
  const runs = [
    ["sanitize", l10n.t("Check"), l10n.t("Look for bad accesses and races with compute-sanitizer")],
    ["profile", l10n.t("Profile"), l10n.t("Measure bandwidth and occupancy with Nsight Compute")],
    ["benchmark", l10n.t("Benchmark"), l10n.t("Repeat the run for a median and its spread")],
    ["runOnCpu", l10n.t("Run on CPU"), l10n.t("Emulate the GPU, and check every access and barrier")],
  ] as const;
  return (
    <>
      {runs
        .filter(([action]) => !isScript || action !== "runOnCpu")
        .map(([action, title, hint]) => (
          <ActionButton key={action} action={action} isDisabled={isDisabled} hint={hint}>
            {title}
          </ActionButton>
        ))}
    </>
  );
}

/** Its buttons act on the current program. `shownProgram` is that of the report below it. */
export function Toolbar({
  state,
  shownProgram,
}: {
  readonly state: RunState;
  readonly shownProgram?: string;
}): JSX.Element {
  const { activity, isTrusted, hasNoGpu, program, fileName } = state;
  const isDisabled = isBusy(activity) || !isTrusted;
  const isOther =
    program !== undefined && shownProgram !== undefined && (program !== shownProgram || fileName !== undefined);
  const plainTitle = hasNoGpu ? l10n.t("Run on CPU") : l10n.t("Run");
  const hint = hasNoGpu
    ? l10n.t("Emulate the GPU, and check every access and barrier")
    : l10n.t("Build, run and time the program");
  return (
    <div class="buttons toolbar">
      {isBusy(activity) ? (
        <ActionButton action="stop" icon="stop" isPrimary>
          {l10n.t("Stop")}
        </ActionButton>
      ) : (
        <ActionButton action="run" icon="play" isPrimary isDisabled={isDisabled} hint={hint}>
          {!isOther ? plainTitle : hasNoGpu ? l10n.t("Run {0} on CPU", program) : l10n.t("Run {0}", program)}
        </ActionButton>
      )}
      {hasNoGpu ? <NoGpu /> : <OtherRuns isDisabled={isDisabled} isScript={state.isScript} />}
    </div>
  );
}
