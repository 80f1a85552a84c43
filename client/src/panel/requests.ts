// What any page may ask for. A page names an action from a closed list, never a command.
import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { revealPlace } from "../editor/documents";
import type { Action, PageMessage, PageName } from "./protocol";

const COMMANDS: Readonly<Record<Exclude<Action, "openInEditor">, string>> = {
  run: "warpwise.run",
  runOnCpu: "warpwise.runOnCpu",
  stop: "warpwise.stop",
  sanitize: "warpwise.checkRun",
  profile: "warpwise.profile",
  benchmark: "warpwise.benchmark",
  compare: "warpwise.compare",
  openReport: "warpwise.openReport",
  closeReport: "warpwise.closeReport",
  exportReport: "warpwise.exportReport",
  exportTrace: "warpwise.exportTrace",
  showTerminal: "workbench.action.terminal.focus",
  showProblems: "workbench.actions.view.problems",
  showEnvironment: "warpwise.showEnvironment",
  newProject: "warpwise.newProject",
  manageTrust: "workbench.trust.manage",
  checkEnvironment: "warpwise.checkEnvironment",
  smokeTest: "warpwise.smokeTest",
  copyEnvironmentReport: "warpwise.copyEnvironmentReport",
  selectToolkit: "warpwise.selectToolkit",
  selectGpu: "warpwise.selectGpu",
};

const OPEN_IN_EDITOR: Readonly<Record<PageName, string>> = {
  run: "warpwise.openRunInEditor",
  environment: "warpwise.openEnvironmentInEditor",
  warp: "warpwise.openWarpInEditor",
  kernel: "warpwise.openKernelInEditor",
};

export async function copy(text: string): Promise<void> {
  await vscode.env.clipboard.writeText(text);
  vscode.window.setStatusBarMessage(l10n.t("Copied to the clipboard."), 3000);
}

export async function answerCommonMessage(page: PageName, message: PageMessage): Promise<void> {
  if (message.type === "openSource") await revealPlace(message.place);
  if (message.type === "copy") await copy(message.text);
  if (message.type === "action") {
    const { action } = message;
    await vscode.commands.executeCommand(action === "openInEditor" ? OPEN_IN_EDITOR[page] : COMMANDS[action]);
  }
}
