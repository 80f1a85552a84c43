import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";

const REGISTRATION_MS = 500;

export async function openWalkthrough(extensionId: string): Promise<void> {
  const open = (): Thenable<void> =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", `${extensionId}#start`);
  await open();
  // VS Code may learn of an extension's walkthroughs only when it first shows one, and then shows its own instead.
  await sleep(REGISTRATION_MS);
  await open();
}

/** An untitled copy, so that fixing it spoils nothing. */
export async function openBugExample(root: vscode.Uri): Promise<void> {
  const bytes = await vscode.workspace.fs.readFile(vscode.Uri.joinPath(root, "examples", "four-bugs.cu"));
  const content = new TextDecoder().decode(bytes);
  await showBesideWalkthrough(await vscode.workspace.openTextDocument({ language: "cuda-cpp", content }));
}

/** The walkthrough is a tab of no kind that the API knows; covering it would lose the reader's place. */
export function columnSparingWalkthrough(): vscode.ViewColumn {
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  return activeTab && activeTab.input === undefined ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
}

export async function showBesideWalkthrough(document: vscode.TextDocument): Promise<void> {
  const editor = await vscode.window.showTextDocument(document, {
    viewColumn: columnSparingWalkthrough(),
    preview: false,
  });
  // VS Code gives an unsaved document a tab in the active group, if it is not shown soon enough.
  const { tabGroups } = vscode.window;
  const isStray = ({ input, group }: vscode.Tab): boolean =>
    input instanceof vscode.TabInputText &&
    input.uri.toString() === document.uri.toString() &&
    group.viewColumn !== editor.viewColumn;
  await tabGroups.close(
    tabGroups.all.flatMap(({ tabs }) => tabs.filter(isStray)),
    true,
  );
}
