// Driving the editor from inside, through the same API that any extension has.
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { findOnPath } from "../../on-path";

export { example } from "../harness/examples";
export const extension = () => vscode.extensions.getExtension("warpwise.warpwise")!;
export const inCheckout = (file: string) => path.join(process.env.WARPWISE_TEST_CHECKOUT!, file);
export const command = (name: string, ...args: unknown[]) =>
  vscode.commands.executeCommand(`warpwise.${name}`, ...args);

export function inWorkspace(name: string, root = 0) {
  return vscode.Uri.joinPath(vscode.workspace.workspaceFolders![root].uri, name);
}

export function write(name: string, content: string | Buffer, root = 0) {
  const file = inWorkspace(name, root);
  mkdirSync(path.dirname(file.fsPath), { recursive: true });
  writeFileSync(file.fsPath, content);
  return file;
}

export function open(name: string, content: string | Buffer, root = 0) {
  return vscode.window.showTextDocument(write(name, content, root), { preview: false });
}

export async function replace(document: vscode.TextDocument, before: string, after: string) {
  const offset = document.getText().indexOf(before);
  if (offset < 0) throw new Error(`The document does not hold ${before}`);
  const edit = new vscode.WorkspaceEdit();
  const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + before.length));
  edit.replace(document.uri, range, after);
  await vscode.workspace.applyEdit(edit);
}

export function lineOf(document: vscode.TextDocument, text: string) {
  return document.positionAt(document.getText().indexOf(text)).line;
}

/** Tries until the assertions hold, and fails with the last one that did not. */
export async function eventually<Value>(attempt: () => Value | Thenable<Value>): Promise<Value> {
  for (const deadline = Date.now() + Number(process.env.WARPWISE_TEST_PATIENCE_MS ?? 120_000); ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export function ruleOf({ code }: vscode.Diagnostic) {
  return typeof code === "object" ? code.value : code;
}

/** The rules behind the analyser's underlines, sorted. */
export function rulesIn(file: vscode.Uri) {
  return vscode.languages
    .getDiagnostics(file)
    .filter(({ code, severity }) => typeof code === "object" && severity <= vscode.DiagnosticSeverity.Information)
    .map(ruleOf)
    .sort();
}

const changedSettings = new Set<string>();

export async function configure(settings: Record<string, unknown>) {
  for (const [name, value] of Object.entries(settings)) {
    changedSettings.add(name);
    await vscode.workspace.getConfiguration("warpwise").update(name, value, vscode.ConfigurationTarget.Workspace);
  }
}

export async function tidyUp() {
  await command("stop");
  await command("closeReport");
  while (vscode.window.tabGroups.all.some(({ tabs }) => tabs.some((tab) => tab.isDirty))) {
    await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
  }
  await vscode.commands.executeCommand("workbench.action.closeAllEditors");
  await configure(Object.fromEntries([...changedSettings].map((name) => [name, undefined])));
  changedSettings.clear();
}

export function skip(context, reason: string) {
  context.test.reason = reason;
  context.skip();
}

/** A test that is skipped, with its reason, where one of the programs is absent. */
export function itWith(programs: string[], title: string, test: () => Promise<void>) {
  it(title, function () {
    if (programs.includes("sh") && process.platform === "win32") skip(this, "needs a POSIX system");
    const missing = programs.find((program) => !findOnPath(program));
    if (missing) skip(this, `no ${missing} on PATH`);
    return test();
  });
}
