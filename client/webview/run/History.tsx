import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import type { PastRun, RunState } from "../../src/panel/protocol";
import { describeOutcome, formatDuration, hasSucceeded, modeLabel } from "../../../toolchain/api";
import { send } from "../host";
import { IconButton } from "../ui/Button";
import { Bar } from "../ui/Figures";
import { Icon } from "../ui/Icon";
import { Section } from "../ui/Section";
import { useCapped } from "../ui/useCapped";
import { formatWhen } from "./naming";

function Trouble({ run: { outcome, problems, isUnchecked } }: { readonly run: PastRun }): JSX.Element {
  if (!hasSucceeded(outcome))
    return <Icon name={outcome.kind === "cancelled" ? "stop" : "fail"} label={describeOutcome(outcome)} />;
  if (isUnchecked) return <Icon name="skip" label={l10n.t("Not checked")} />;
  return problems ? (
    <Icon name="warn" label={l10n.t("Problems: {0}", problems)} />
  ) : (
    <Icon name="tick" label={describeOutcome(outcome)} />
  );
}

export function History({
  state: { history, historyOf = "", pinnedId },
  shownId,
}: {
  readonly state: RunState;
  readonly shownId?: string;
}): JSX.Element {
  const [runs, more] = useCapped(history, 6);
  const longestNs = Math.max(...runs.map(({ kernelsNs }) => kernelsNs ?? 0));
  return (
    <Section
      id="history"
      title={l10n.t("History of {0}", historyOf)}
      aside={longestNs > 0 ? l10n.t("Time in kernels") : undefined}
    >
      <ol class="history">
        {runs.map((run) => {
          const { id, createdAt, mode, kernelsNs } = run;
          return (
            <li key={id}>
              <button class="past-run" aria-current={id === shownId} onClick={() => send({ type: "showRun", id })}>
                <Trouble run={run} />
                <time dateTime={createdAt}>{formatWhen(createdAt)}</time>
                {mode === "trace" ? (
                  <Bar fraction={(kernelsNs ?? 0) / longestNs} paint="kernel" />
                ) : (
                  <span class="muted">{modeLabel(mode)}</span>
                )}
                <span>{kernelsNs ? formatDuration(kernelsNs) : longestNs > 0 && "–"}</span>
              </button>
              {mode !== "emulate" && (
                <IconButton
                  icon="pin"
                  label={l10n.t("Compare other runs with this one")}
                  isPressed={id === pinnedId}
                  onClick={() => send({ type: "pinRun", id: id === pinnedId ? undefined : id })}
                />
              )}
            </li>
          );
        })}
      </ol>
      {more}
    </Section>
  );
}
