import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Knob } from "../../../server/src/api";
import { describeTuning, improvementIn, type Tuning } from "../../../toolchain/api";
import { Meter } from "../ui/Figures";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { ask, AskButton, StartOrStop } from "./asking";
import { Inputs, TextField, Tick, type TabProps } from "./Inputs";
import { Variants } from "./Variants";

type Picks = Readonly<Record<string, { readonly isOn: boolean; readonly text: string }>>;

function usualPicks(knobs: readonly Knob[]): Picks {
  return Object.fromEntries(
    knobs.map(({ name, isUsual, suggested }) => [name, { isOn: isUsual, text: suggested.join(", ") }]),
  );
}

function Outcome({
  tuning,
  isBusy,
  mayApply,
}: {
  readonly tuning: Tuning;
  readonly isBusy: boolean;
  readonly mayApply: boolean;
}): JSX.Element {
  const { variants, gpu } = tuning;
  const done = variants.filter(({ status }) => status !== "waiting").length;
  if (isBusy)
    return <Meter label={l10n.t("Variants")} text={`${done} / ${variants.length}`} fraction={done / variants.length} />;
  const [headline, ...rest] = describeTuning(tuning);
  const better = improvementIn(tuning);
  const hasFailed = !["right", "waiting"].includes(variants[0]!.status);
  return (
    <Notice tone={hasFailed ? "fail" : better ? "ok" : "info"} title={headline} isBoxed>
      {rest.map((line) => (
        <p key={line}>{line}</p>
      ))}
      {gpu && (
        <p class="muted">
          {l10n.t(
            "Measured on {0}, with {1}.",
            gpu.name,
            tuning.values.map(({ name, text }) => `${name} = ${text}`).join(", "),
          )}
        </p>
      )}
      {better && mayApply && (
        <div class="buttons">
          <AskButton request={{ kind: "apply", variant: variants.indexOf(better) }} isPrimary>
            {l10n.t("Apply")}
          </AskButton>
        </div>
      )}
    </Notice>
  );
}

export function TuneTab({ state, wishes, setWishes }: TabProps): JSX.Element {
  const { activity, tunable, tuning, applied, isTuningStale, isTrusted, hasNoGpu } = state;
  const knobs = tunable?.knobs ?? [];
  const [picks, setPicks] = useState(() => usualPicks(knobs));
  useEffect(() => setPicks(usualPicks(knobs)), [JSON.stringify(knobs)]);
  const sweeps = Object.fromEntries(
    Object.entries(picks).flatMap(([name, { isOn, text }]) =>
      isOn ? [[name, text.split(/[\s,，]+/).filter(Boolean)]] : [],
    ),
  );
  const isBusy = activity.kind === "busy";
  const start = (): void => ask({ kind: "tune", wishes, sweeps });
  const change = (name: string, pick: Partial<Picks[string]>): void =>
    setPicks({ ...picks, [name]: { ...picks[name]!, ...pick } });
  return (
    <>
      <div class="wide stack">
        <div class="buttons">
          <StartOrStop isBusy={isBusy}>
            {tunable ? (
              <AskButton
                request={{ kind: "tune", wishes, sweeps }}
                icon="play"
                isPrimary={!tuning}
                isDisabled={!isTrusted || Object.keys(sweeps).length === 0}
              >
                {hasNoGpu ? l10n.t("Check the variants on CPU") : l10n.t("Start the sweep")}
              </AskButton>
            ) : (
              <AskButton request={{ kind: "show", tab: "tune" }}>{l10n.t("New sweep")}</AskButton>
            )}
          </StartOrStop>
          {tuning && !isBusy && <AskButton request={{ kind: "save" }}>{l10n.t("Save report")}</AskButton>}
        </div>
        {hasNoGpu && tunable && !tuning && (
          <p class="caption">{l10n.t("With no GPU, the variants are checked but not timed.")}</p>
        )}
        {tunable?.call.caveat && <Notice tone="warn" title={tunable.call.caveat} />}
        {applied?.map((line) => (
          <Notice key={line} tone="info" title={line} />
        ))}
        {tuning && isTuningStale && !applied && (
          <Notice tone="warn" title={l10n.t("Measured before the last edit. Run again.")} />
        )}
        {tuning && (
          <Outcome
            tuning={tuning}
            isBusy={isBusy && tuning.variants.some(({ status }) => status === "waiting")}
            mayApply={!isTuningStale}
          />
        )}
      </div>
      {tuning && <Variants tuning={tuning} isStale={isTuningStale} />}
      {tunable && (
        <Section id="kernel-sweep" title={l10n.t("What to sweep")} isWide>
          <div class="controls sweeps">
            {knobs.map(({ name, current }) => [
              <Tick
                key={`name ${name}`}
                label={name}
                isOn={picks[name]?.isOn ?? false}
                onChange={(isOn) => change(name, { isOn })}
              >
                <code title={l10n.t("Now {0}", current)}>{name}</code>
              </Tick>,
              <TextField
                key={`values ${name}`}
                label={l10n.t("Values of {0}", name)}
                value={picks[name]?.text}
                onInput={(text) => change(name, { text, isOn: true })}
                onEnter={start}
              />,
            ])}
          </div>
        </Section>
      )}
      {tunable && <Inputs call={tunable.call} wishes={wishes} setWishes={setWishes} onEnter={start} />}
    </>
  );
}
