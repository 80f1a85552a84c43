import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import type { KernelState } from "../src/harness/state";
import type { EnvironmentState, Init, RunState } from "../src/panel/protocol";
import type { WarpState } from "../src/panel/warp-state";
import type { GpuStatus, Report } from "../../toolchain/api";
import { EnvironmentPage } from "./environment/EnvironmentPage";
import { KernelPage } from "./kernel/KernelPage";
import { RunPage } from "./run/RunPage";
import { Textures } from "./ui/Drawing";
import { Notice } from "./ui/Notice";
import { WarpPage } from "./warp/WarpPage";

/** The latest of each kind of message. */
export interface PanelState {
  readonly init?: Init;
  readonly run?: RunState;
  readonly report?: Report;
  readonly environment?: EnvironmentState;
  readonly gpuStatus?: GpuStatus;
  readonly warp?: WarpState;
  readonly kernel?: KernelState;
}

function Page({ init, run, report, environment, gpuStatus, warp, kernel }: PanelState): JSX.Element | undefined {
  switch (init?.page) {
    case "run":
      return run && <RunPage state={run} report={report} isInEditor={init.isInEditor === true} />;
    case "environment":
      return environment && <EnvironmentPage state={environment} gpuStatus={gpuStatus} />;
    case "warp":
      return warp && <WarpPage state={warp} />;
    case "kernel":
      return kernel && <KernelPage state={kernel} />;
    case undefined:
      return undefined;
  }
}

export function App(state: PanelState): JSX.Element {
  return (
    <>
      <Textures />
      <Page {...state} />
    </>
  );
}

export function Undrawable({ error }: { readonly error: unknown }): JSX.Element {
  return (
    <Notice tone="fail" title={l10n.t("This page could not be drawn. It will try again with the next result.")} isBoxed>
      <pre class="detail">{String(error)}</pre>
    </Notice>
  );
}
