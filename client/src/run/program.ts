// Which program the user means.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { currentCudaEditor } from "../editor/documents";
import { commandStep, Refusal } from "../editor/messages";
import { HEADER_FILE } from "../../../toolchain/api";

export interface Program {
  readonly kind: "source" | "executable";
  readonly file: vscode.Uri;
}

export function nameOf(program: Program): string {
  return path.basename(program.file.fsPath);
}

/** The file that was named, or the one in view. From a header, or with no CUDA file in view, the last program. */
export function chooseProgram(named: vscode.Uri | undefined, last: Program | undefined): Program {
  const file = named ?? currentCudaEditor()?.document.uri;
  if (file && !HEADER_FILE.test(file.path)) return { kind: "source", file };
  if (last) return last;
  if (file) throw new Refusal(l10n.t("A header is not a program. Open the .cu file that has main, and run that."));
  throw new Refusal(l10n.t("Open the .cu file that has main, or start from a template."), [
    commandStep(l10n.t("New Project"), "warpwise.newProject"),
  ]);
}

async function save(document: vscode.TextDocument): Promise<vscode.Uri> {
  const saved = await vscode.workspace.save(document.uri);
  if (saved) return saved;
  const name = path.basename(document.fileName);
  throw new Refusal(l10n.t("{0} was not saved, and the compiler reads only saved files. Save it and try again.", name));
}

/** Saves the program and the other C and C++ files, any of which it may include. An untitled program gets its name. */
export async function saveSources(program: Program): Promise<Program> {
  if (program.kind === "executable") return program;
  let { file } = program;
  for (const document of vscode.workspace.textDocuments) {
    const isProgram = document.uri.toString() === program.file.toString();
    const isSource = ["cuda-cpp", "cpp", "c"].includes(document.languageId) && document.uri.scheme === "file";
    if (isProgram && (document.isDirty || document.isUntitled)) file = await save(document);
    else if (isSource && document.isDirty) await save(document);
  }
  if (file.scheme !== "file") throw new Refusal(l10n.t("This is not a file on disk. Save a copy of it, and run that."));
  return { kind: "source", file };
}

export async function askForExecutable(named: vscode.Uri | undefined): Promise<Program> {
  const options = { title: l10n.t("The executable to run and time"), openLabel: l10n.t("Run") };
  const file = named ?? (await vscode.window.showOpenDialog(options))?.[0];
  if (!file) throw new vscode.CancellationError();
  return { kind: "executable", file };
}
