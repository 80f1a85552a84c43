import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { KernelActivity, KernelState } from "../../src/harness/state";
import { Cure } from "../ui/Cure";
import { Notice } from "../ui/Notice";
import { SourceLink } from "../ui/SourceLink";
import { Untrusted, Welcome } from "../ui/Welcome";
import { ask, AskButton } from "./asking";
import { RunTab } from "./RunTab";
import { TuneTab } from "./TuneTab";

const MOST_ERRORS = 3;

function Activity({ activity }: { readonly activity: KernelActivity }): JSX.Element | undefined {
  switch (activity.kind) {
    case "idle":
      return undefined;
    case "busy":
      return <Notice tone="busy" title={activity.step} />;
    case "refused":
      return (
        <Notice tone="fail" title={activity.explanation.cause} isBoxed>
          <Cure {...activity.explanation} />
        </Notice>
      );
    case "build-failed":
      return (
        <Notice tone="fail" title={l10n.t("The build failed.")} isBoxed>
          {activity.diagnostics
            .filter(({ severity }) => severity === "error")
            .slice(0, MOST_ERRORS)
            .map(({ file, line, message, cause, cure }, index) => (
              <p key={index}>
                {file && line && <SourceLink place={{ file, line }} />}{" "}
                {[message, cause, cure].filter(Boolean).join(" ")}
              </p>
            ))}
        </Notice>
      );
  }
}

export function KernelPage({ state }: { readonly state: KernelState }): JSX.Element {
  const { kernel, tab, activity, fileName, isTrusted, call } = state;
  // A draft, so that progress arriving in the middle of typing does not take the text away.
  const [wishes, setWishes] = useState(state.wishes);
  useEffect(() => setWishes(state.wishes), [JSON.stringify(state.wishes), kernel?.file, kernel?.name]);
  if (!kernel && !isTrusted) return <Untrusted />;
  if (!kernel)
    return (
      <Welcome
        title={l10n.t("Work on one kernel")}
        text={l10n.t(
          "Run it alone with no main to write, check its output against a reference, and find its fastest block.",
        )}
      >
        <AskButton request={{ kind: "choose" }} icon="play" isPrimary>
          {l10n.t("Choose a kernel")}
        </AskButton>
      </Welcome>
    );
  const tabs = [
    ["run", l10n.t("Run and check")],
    ["tune", l10n.t("Tune")],
  ] as const;
  const Tab = tab === "run" ? RunTab : TuneTab;
  return (
    <div class="page kernel-page">
      <div class="wide stack">
        <div class="heading">
          <h1 class="kernel-name">{kernel.name}</h1>
          <div class="byline">
            <SourceLink place={kernel} />
            {fileName && <span>{l10n.t("from {0}", fileName)}</span>}
            <button class="link" onClick={() => ask({ kind: "choose" })}>
              {l10n.t("Another kernel")}
            </button>
          </div>
        </div>
        {(!call || call.launch) && (
          <div class="tabs" role="tablist">
            {tabs.map(([name, title]) => (
              <button
                key={name}
                role="tab"
                aria-selected={tab === name}
                onClick={() => ask({ kind: "show", tab: name })}
              >
                {title}
              </button>
            ))}
          </div>
        )}
        <div role="status">
          <Activity activity={activity} />
        </div>
      </div>
      <Tab state={state} wishes={wishes} setWishes={setWishes} />
    </div>
  );
}
