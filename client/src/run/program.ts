// A program, as the editor names one.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { exists } from "../editor/documents";
import { Refusal } from "../editor/messages";
import { HEADER_FILE, historyKeyOf, PROJECT_FILE, SCRIPT_FILE, SOURCE_FILE, type Report } from "../../../toolchain/api";

export interface Program {
  readonly kind: "source" | "script" | "executable";
  /** For a target, one of its source files, or the project's folder. */
  readonly file: vscode.Uri;
  /** Until the program is built, only what is expected. */
  readonly target?: Report["program"]["target"];
}

export function nameOf({ file, target }: Program): string {
  return target?.name ?? path.basename(file.fsPath);
}

/** The same for two values that mean one program. */
export function keyOf({ file, target }: Program): string {
  return historyKeyOf({ path: file.fsPath, target });
}

/** Whether the file is a program of its own, as opposed to a part of one. */
export function hasMain(file: vscode.Uri, text: string): boolean {
  return !HEADER_FILE.test(file.path) && /\b(?:main|wmain|_tmain)\s*\(/.test(text);
}

export async function askForExecutable(named: vscode.Uri | undefined): Promise<Program> {
  const options = { title: l10n.t("The executable to run and time"), openLabel: l10n.t("Run") };
  const file = named ?? (await vscode.window.showOpenDialog(options))?.[0];
  if (!file) throw new vscode.CancellationError();
  return { kind: "executable", file };
}

/** The file that a lens or a menu names, or else the one in view. */
export function requireScript(named: vscode.Uri | undefined): Program {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const inView = [activeTextEditor, ...visibleTextEditors].find((editor) => editor?.document.languageId === "python");
  const file = named ?? inView?.document.uri;
  if (!file) throw new Refusal(l10n.t("Open a Python script first."));
  return { kind: "script", file };
}

/** The program that a report is about. One that somebody sent may name anything on this machine. */
export async function programOfReport({ program }: Report, isOwn: boolean): Promise<Program> {
  const file = vscode.Uri.file(program.path);
  if (!path.isAbsolute(program.path) || !(await exists(file)))
    throw new Refusal(l10n.t("This report is of {0}, which is not on this machine.", program.path));
  if (!isOwn && !vscode.workspace.getWorkspaceFolder(file)) {
    const question = l10n.t("This report is of {0}, which is outside the workspace.", program.path);
    const answer = await vscode.window.showWarningMessage(question, { modal: true }, l10n.t("Use That Program"));
    if (!answer) throw new vscode.CancellationError();
  }
  if (SCRIPT_FILE.test(program.path)) return { kind: "script", file };
  const isBuilt =
    (program.sources.length > 0 && !program.interpreter) ||
    [SOURCE_FILE, PROJECT_FILE].some((kind) => kind.test(program.path));
  return { kind: isBuilt || program.target ? "source" : "executable", file, target: program.target };
}
