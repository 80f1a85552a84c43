// The status bar's word on the current program, and on what is being done with it.
import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import type { RunActivity } from "../panel/protocol";
import { formatCount } from "../../../toolchain/api";
import type { CurrentProgram } from "./current";
import { nameOf } from "./program";
import type { Runner } from "./runner";

const withoutIcons = (text: string): string => text.replaceAll("$(", "\\$(");

function describe(activity: RunActivity): string | undefined {
  if (activity.kind === "building") return l10n.t("Building {0}", activity.program);
  if (activity.kind !== "running") return undefined;
  const { program, mode, progress } = activity;
  if (mode === "emulate")
    return progress
      ? l10n.t(
          "Running {0} on the CPU: {1} of {2} blocks",
          program,
          formatCount(progress.done),
          formatCount(progress.total),
        )
      : l10n.t("Running {0} on the CPU", program);
  return progress
    ? l10n.t("Running {0}: {1} of {2}", program, progress.done + 1, progress.total)
    : l10n.t("Running {0}", program);
}

/** A benchmark's later runs are silent and the panel may be closed, so the status bar says that work goes on. */
export function showActivity(runner: Runner): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("activity", vscode.StatusBarAlignment.Left, -1);
  item.name = l10n.t("Warpwise: Build and Run");
  item.tooltip = l10n.t("Stop");
  item.command = "warpwise.stop";
  const listener = runner.onDidChange(() => {
    const text = describe(runner.activity);
    if (!text) return item.hide();
    item.text = `$(loading~spin) ${withoutIcons(text)}`;
    item.show();
  });
  return vscode.Disposable.from(item, listener);
}

/** A file is named by its tab already, but a target by nothing else. */
export function showTarget(current: CurrentProgram): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("target", vscode.StatusBarAlignment.Left, 0);
  item.name = l10n.t("Warpwise: Target");
  item.tooltip = l10n.t("The target that Run builds. Click to choose another.");
  item.command = "warpwise.selectTarget";
  const update = (): void => {
    const { program } = current;
    if (!program?.target) return item.hide();
    item.text = `$(target) ${withoutIcons(nameOf(program))}`;
    item.show();
  };
  update();
  return vscode.Disposable.from(item, current.onDidChange(update));
}
