import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { AccessPicture, Dim3, InspectionOptions, KernelArgument } from "../../../server/src/api";
import { send } from "../host";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Section";

const MOST_THREADS = 1024;
const BLOCK_LIMITS: Dim3 = [1024, 1024, 64];
const AXES = ["x", "y", "z"] as const;

/** The picture tells which of its values are the user's, so the page keeps no copy that could drift from it. */
function optionsOf(picture: AccessPicture, isWarpChosen: boolean): InspectionOptions {
  const own = picture.arguments.filter(({ origin }) => origin === "user");
  return {
    block: picture.blockOrigin === "user" ? picture.block : undefined,
    warp: isWarpChosen ? picture.warp : undefined,
    arguments: Object.fromEntries(own.map(({ name, value }) => [name, value])),
  };
}

function Origin({ origin }: { readonly origin: KernelArgument["origin"] }): JSX.Element {
  const labels = { program: l10n.t("from the program"), assumed: l10n.t("assumed"), user: l10n.t("your value") };
  return <span class={origin === "program" ? "origin muted" : `origin tag ${origin}`}>{labels[origin]}</span>;
}

interface IntegerFieldProps {
  readonly label: string;
  readonly value: number;
  readonly min?: number;
  readonly max?: number;
  readonly onCommit: (value: number) => void;
  readonly onRefuse: (reason: string) => void;
}

function IntegerField({ label, value, min, max, onCommit, onRefuse }: IntegerFieldProps): JSX.Element {
  // A draft, so that a picture arriving in the middle of typing does not take the digits away.
  const [draft, setDraft] = useState(String(value));
  useEffect(() => setDraft(String(value)), [value]);
  const commit = (entered: number): void => {
    if (Number.isSafeInteger(entered) && entered >= (min ?? -Infinity) && entered <= (max ?? Infinity))
      onCommit(entered);
    else if (min === undefined || max === undefined) onRefuse(l10n.t("{0} must be a whole number.", label));
    else onRefuse(l10n.t("{0} must be a whole number from {1} to {2}.", label, min, max));
  };
  return (
    <input
      type="number"
      aria-label={label}
      title={label}
      value={draft}
      min={min}
      max={max}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onChange={(event) => commit(event.currentTarget.valueAsNumber)}
    />
  );
}

export function Controls({ picture }: { readonly picture: AccessPicture }): JSX.Element {
  const [refusal, refuse] = useState<string>();
  // A shape on its way from 256 × 1 to 16 × 16 may pass through one that is too large.
  const [refusedBlock, setRefusedBlock] = useState<Dim3>();
  // Left alone, the analyser shows the fullest warp, which need not be the first.
  const [isWarpChosen, setWarpChosen] = useState(false);
  const [resets, setResets] = useState(0);
  const block = refusedBlock ?? picture.block;
  const options = optionsOf(picture, isWarpChosen);
  const isChanged =
    options.block !== undefined || isWarpChosen || picture.arguments.some(({ origin }) => origin === "user");

  const inspect = (next: InspectionOptions): void => {
    refuse(undefined);
    setWarpChosen(next.warp !== undefined);
    setRefusedBlock(undefined);
    send({ type: "inspect", options: next });
  };
  const resize = (axis: number, size: number): void => {
    const next = block.with(axis, size) as unknown as Dim3;
    const threads = next[0] * next[1] * next[2];
    if (threads <= MOST_THREADS) return inspect({ ...options, block: next });
    setRefusedBlock(next);
    refuse(l10n.t("A block holds at most {0} threads, and this shape has {1}.", MOST_THREADS, threads));
  };
  const reset = (): void => {
    setResets(resets + 1);
    inspect({});
  };

  const resetButton = (
    <button class="link" onClick={reset}>
      {l10n.t("Reset")}
    </button>
  );
  return (
    <Section id="controls" title={l10n.t("Try other values")} aside={isChanged || refusal ? resetButton : undefined}>
      <div class="controls" key={resets}>
        <span>{l10n.t("Block")}</span>
        <span class="fields">
          <span class="shape">
            {AXES.map((name, axis) => (
              <IntegerField
                key={name}
                label={`blockDim.${name}`}
                value={block[axis]!}
                min={1}
                max={BLOCK_LIMITS[axis]}
                onCommit={(size) => resize(axis, size)}
                onRefuse={refuse}
              />
            ))}
          </span>
          <Origin origin={picture.blockOrigin} />
        </span>
        <span>{l10n.t("Warp")}</span>
        <span class="fields">
          <IntegerField
            label={l10n.t("Warp")}
            value={picture.warp}
            min={0}
            max={picture.warpCount - 1}
            onCommit={(warp) => inspect({ ...options, warp })}
            onRefuse={refuse}
          />
          <span class="origin muted">{l10n.t("of {0} in the first block", picture.warpCount)}</span>
        </span>
        {picture.arguments.map(({ name, value, origin }) => [
          <code key={`name ${name}`} title={name}>
            {name}
          </code>,
          <span key={`value ${name}`} class="fields argument">
            <IntegerField
              label={name}
              value={value}
              onCommit={(next) => inspect({ ...options, arguments: { ...options.arguments, [name]: next } })}
              onRefuse={refuse}
            />
            <Origin origin={origin} />
          </span>,
        ])}
      </div>
      {refusal && (
        <div role="alert">
          <Notice tone="fail" title={refusal} />
        </div>
      )}
    </Section>
  );
}
