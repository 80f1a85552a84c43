import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import type { RunActivity } from "../panel/protocol";
import type { Runner } from "./runner";

function describe(activity: RunActivity): string | undefined {
  if (activity.kind === "building") return l10n.t("Building {0}", path.basename(activity.program));
  if (activity.kind !== "running") return undefined;
  const { program, progress } = activity;
  const name = path.basename(program);
  return progress
    ? l10n.t("Running {0}: {1} of {2}", name, progress.done + 1, progress.total)
    : l10n.t("Running {0}", name);
}

/** A benchmark's later runs are silent and the panel may be closed, so the status bar says that work goes on. */
export function showActivity(runner: Runner): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("activity", vscode.StatusBarAlignment.Left, 0);
  item.name = l10n.t("Warpwise: Build and Run");
  item.tooltip = l10n.t("Stop");
  item.command = "warpwise.stop";
  const listener = runner.onDidChange(() => {
    const text = describe(runner.activity);
    if (!text) return item.hide();
    item.text = `$(loading~spin) ${text.replaceAll("$(", "\\$(")}`;
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}
