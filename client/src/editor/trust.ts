// The one door to the machine. Whatever starts a process needs a System, and gets it here or not at all.
import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { nodeSystem, type System } from "../../../toolchain/api";
import { commandStep, Refusal } from "./messages";

let system: System | undefined;

/** For background work, which waits in silence until the workspace is trusted. */
export function systemIfTrusted(): System | undefined {
  return vscode.workspace.isTrusted ? (system ??= nodeSystem()) : undefined;
}

export function trustedSystem(): System {
  const trusted = systemIfTrusted();
  if (trusted) return trusted;
  throw new Refusal(
    l10n.t(
      "Warpwise starts no compiler or program in Restricted Mode. If you trust this folder, say so and try again.",
    ),
    [commandStep(l10n.t("Manage Workspace Trust"), "workbench.trust.manage")],
  );
}
