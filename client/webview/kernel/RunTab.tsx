import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import {
  checkVerdictOf,
  describeBandwidth,
  describeCheck,
  describeOutputCheck,
  describeSpeed,
  describeTiming,
  formatDim3,
  problemsOf,
  type KernelCheck,
  type KernelRun,
} from "../../../toolchain/api";
import { Verdict } from "../run/Verdict";
import { Facts } from "../ui/Figures";
import { Notice } from "../ui/Notice";
import { ask, AskButton, StartOrStop } from "./asking";
import { Inputs, TextField, Tick, type TabProps } from "./Inputs";
import { WrongMap } from "./WrongMap";

function Check({ run, check }: { readonly run: KernelRun; readonly check: KernelCheck }): JSX.Element {
  const verdict = checkVerdictOf(check);
  const speed = describeSpeed(run, check);
  return (
    <Notice
      tone={({ same: "ok", different: "fail", unchecked: "skip" } as const)[verdict]}
      title={describeCheck(check)}
      isBoxed={verdict === "different"}
    >
      {check.outputs.map((output) => (
        <>
          <p class={output.wrong > 0 ? undefined : "muted"}>{describeOutputCheck(output).join(" ")}</p>
          <WrongMap check={output} />
        </>
      ))}
      {speed && <p>{speed}</p>}
    </Notice>
  );
}

function Result({ run, printed }: { readonly run: KernelRun; readonly printed: string }): JSX.Element {
  const { failure, timing, gpu, checks, outputs } = run;
  const isExplained = problemsOf(run.run).length > 0 || (!failure && run.run.outcome.kind === "cancelled");
  return (
    <>
      {isExplained && <Verdict report={run.run} isOwn={false} />}
      {failure && !isExplained && (
        <Notice tone="fail" title={failure} isBoxed>
          {run.run.mode !== "emulate" && <p>{l10n.t("A run on the CPU names the line and the thread.")}</p>}
        </Notice>
      )}
      {!failure && !isExplained && !gpu && (
        <Notice tone="ok" title={l10n.t("It ran on the CPU, and no fault was found.")} />
      )}
      {checks.map((check) => (
        <Check key={check.against} run={run} check={check} />
      ))}
      {checks.length === 0 && outputs.length > 0 && (
        <Notice
          tone="skip"
          title={l10n.t("The output was not checked. Choose a reference, or pin this run and edit the kernel.")}
        />
      )}
      {timing && (
        <div>
          <Facts
            layout="tiles"
            facts={[{ label: l10n.t("Time on {0}", gpu?.name ?? "GPU"), value: describeTiming(timing) }]}
          />
          <p class="caption">
            {l10n.t("The median of {0} launches, each with an empty cache.", timing.samples)}{" "}
            {describeBandwidth(run, timing)}
          </p>
        </div>
      )}
      {outputs.map(({ buffer, first }) => (
        <p key={buffer} class="code muted">{`${buffer}: ${first.join(", ")} …`}</p>
      ))}
      {printed && (
        <pre class="detail" tabIndex={0} aria-label={l10n.t("What it printed")}>
          {printed}
        </pre>
      )}
    </>
  );
}

export function RunTab({ state, wishes, setWishes }: TabProps): JSX.Element {
  const { activity, run, call, references, hasNoGpu, isTrusted, isRunStale, pinnedAt, fileName } = state;
  const isBusy = activity.kind === "busy";
  const again = (): void => ask({ kind: "run", wishes });
  const isPinned = pinnedAt !== undefined && pinnedAt === run?.createdAt;
  return (
    <>
      <div class="wide stack">
        <div class="buttons">
          <StartOrStop isBusy={isBusy}>
            <AskButton request={{ kind: "run", wishes }} icon="play" isPrimary isDisabled={!isTrusted}>
              {hasNoGpu ? l10n.t("Run on CPU") : l10n.t("Run")}
            </AskButton>
          </StartOrStop>
          {!hasNoGpu && (
            <AskButton
              request={{ kind: "run", wishes, onCpu: true }}
              isDisabled={isBusy || !isTrusted}
              hint={l10n.t("Emulate the GPU, and check every access and barrier")}
            >
              {l10n.t("Run on CPU")}
            </AskButton>
          )}
          {run && run.outputs.length > 0 && !fileName && !isPinned && (
            <AskButton
              request={{ kind: "pin" }}
              isDisabled={isBusy}
              hint={l10n.t("Compare the outputs and the time of later runs with these")}
            >
              {l10n.t("Pin this run")}
            </AskButton>
          )}
          {pinnedAt && <AskButton request={{ kind: "unpin" }}>{l10n.t("Unpin")}</AskButton>}
          <AskButton
            request={{ kind: "keep", wishes }}
            hint={l10n.t("Save the program that makes this call, to change it as you like")}
          >
            {l10n.t("Keep as a file")}
          </AskButton>
          {run && <AskButton request={{ kind: "save" }}>{l10n.t("Save report")}</AskButton>}
        </div>
        {isPinned && <p class="caption">{l10n.t("Later runs of '{0}' are compared with this one.", run.name)}</p>}
        {run && isRunStale && activity.kind === "idle" && (
          <Notice tone="warn" title={l10n.t("Measured before the last edit. Run again.")} />
        )}
        {call?.caveat && <Notice tone="warn" title={call.caveat} />}
        {run && (
          <div class={isRunStale || activity.kind !== "idle" ? "stack outdated" : "stack"}>
            <Result run={run} printed={state.printed} />
          </div>
        )}
      </div>
      {call && (
        <Inputs call={call} wishes={wishes} setWishes={setWishes} onEnter={again}>
          {call.launch && [
            <span key="label">{l10n.t("Block")}</span>,
            <span key="field" class="fields">
              <TextField
                label={l10n.t("Block")}
                value={wishes.block}
                placeholder={formatDim3(call.launch.block).replaceAll("×", "x")}
                onInput={(block) => setWishes({ ...wishes, block: block.trim() })}
                onEnter={again}
              />
            </span>,
          ]}
          <span>{l10n.t("Sizes")}</span>
          <span class="fields">
            <Tick
              label={l10n.t("large enough to time a GPU")}
              isOn={wishes.isLarge ?? false}
              onChange={(isLarge) => setWishes({ ...wishes, isLarge })}
            >
              {l10n.t("large enough to time a GPU")}
            </Tick>
          </span>
          <span>{l10n.t("Reference")}</span>
          <span class="fields">
            <select
              aria-label={l10n.t("Reference")}
              value={wishes.reference ?? ""}
              onChange={(event) => ask({ kind: "run", wishes: { ...wishes, reference: event.currentTarget.value } })}
            >
              <option value="">{l10n.t("none")}</option>
              {references.map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          </span>
        </Inputs>
      )}
    </>
  );
}
