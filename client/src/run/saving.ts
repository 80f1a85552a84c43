import * as l10n from "@vscode/l10n";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { Refusal } from "../editor/messages";
import type { Program } from "./program";

const SETTINGS_FILE = /\/settings\.json$|\.code-workspace$/;
/** An edit that changes no setting brings no event to wait for. */
const SETTINGS_PATIENCE_MS = 2000;

function notSaved({ fileName }: vscode.TextDocument): Refusal {
  const name = path.basename(fileName);
  return new Refusal(
    l10n.t("{0} was not saved, and the compiler reads only saved files. Save it and try again.", name),
  );
}

async function save(document: vscode.TextDocument): Promise<void> {
  // Auto save may have been quicker.
  if (!(await document.save()) && document.isDirty) throw notSaved(document);
}

async function saveSettings(document: vscode.TextDocument): Promise<void> {
  let listener: vscode.Disposable | undefined;
  const applied = new Promise((resolve) => (listener = vscode.workspace.onDidChangeConfiguration(resolve)));
  await save(document)
    .then(() => Promise.race([applied, sleep(SETTINGS_PATIENCE_MS)]))
    .finally(() => void listener?.dispose());
}

async function withName(program: Program): Promise<Program> {
  const { file } = program;
  const untitled = vscode.workspace.textDocuments.find((each) => each.isUntitled && each.uri.path === file.path);
  if (!untitled) return program;
  // The saved file may open in the active group too, which would cover the walkthrough.
  const editor = vscode.window.visibleTextEditors.find(({ document }) => document === untitled);
  if (editor) await vscode.window.showTextDocument(untitled, editor.viewColumn);
  const saved = await vscode.workspace.save(file);
  if (!saved) throw notSaved(untitled);
  return { ...program, file: saved };
}

/** Saves every changed file, as VS Code does before a task: a build can read a file of any name. */
export async function saveInputs(chosen: Program): Promise<Program> {
  if (chosen.kind === "executable") return chosen;
  const program = await withName(chosen);
  if (program.file.scheme !== "file")
    throw new Refusal(l10n.t("This is not a file on disk. Save a copy of it, and run that."));
  for (const document of vscode.workspace.textDocuments) {
    if (!document.isDirty) continue;
    if (!document.isUntitled && SETTINGS_FILE.test(document.uri.path)) await saveSettings(document);
    else if (document.uri.scheme === "file") await save(document);
  }
  return program;
}
