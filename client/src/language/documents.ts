// Which documents the analyser sees. VS Code calls a .h or .cpp file C or C++, whatever it holds.
import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { hasDeviceCode, mentionsCuda } from "../../../server/src/api";
import { CUDA_SELECTOR, isCuda } from "../editor/documents";
import { embedsCuda, isBesideCuda, isPython } from "./python";

/** Plain C and C++ too, since an unsaved macro there changes what the CUDA files that include it mean. */
export const ANALYSED_SELECTOR = [...CUDA_SELECTOR, ...["c", "cpp"].map((language) => ({ language, scheme: "file" }))];

export function isAnalysed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(ANALYSED_SELECTOR, document) > 0;
}

export function mayHoldCuda(document: vscode.TextDocument): boolean {
  return isCuda(document) || embedsCuda(document) || (isAnalysed(document) && mentionsCuda(document.getText()));
}

export function mayHoldKernels(document: vscode.TextDocument): boolean {
  return isCuda(document) || (isAnalysed(document) && hasDeviceCode(document.getText()));
}

/** The editor whose kernels the user means, also while a panel or a listing has the focus. */
export function kernelEditor(): vscode.TextEditor | undefined {
  return editorWhere((document) => mayHoldKernels(document) || isBesideCuda(document));
}

function editorWhere(isMeant: (document: vscode.TextDocument) => boolean): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor && isMeant(editor.document));
}

/** One that a compiler can take, so no Python. */
export function requireKernelEditor(): vscode.TextEditor {
  const editor = editorWhere(mayHoldKernels);
  if (!editor) throw new Error(l10n.t("Open a CUDA file first."));
  return editor;
}

/** Menus that offer a kernel's views in a header or in Python go by this. */
export function tellMenusOfDeviceCode(): vscode.Disposable {
  const told = new Map<string, boolean>();
  const tell = (): void => {
    const document = vscode.window.activeTextEditor?.document;
    const contexts = { "warpwise.hasDeviceCode": mayHoldKernels, "warpwise.embedsCuda": isBesideCuda };
    for (const [name, test] of Object.entries(contexts)) {
      const holds = document !== undefined && test(document);
      if (holds !== told.get(name)) void vscode.commands.executeCommand("setContext", name, holds);
      told.set(name, holds);
    }
  };
  tell();
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(tell),
    vscode.workspace.onDidChangeTextDocument(({ document }) => (isAnalysed(document) || isPython(document)) && tell()),
  );
}

/**
 * By path, the texts that the editor knows better than the disk: those not saved, and those whose encoding matters.
 * The rest may lag behind a change on disk.
 */
export function openTexts(): Record<string, string> {
  const texts = vscode.workspace.textDocuments
    .filter((document) => isAnalysed(document) && !document.isUntitled)
    .filter((document) => document.isDirty || /\P{ASCII}/u.test(document.getText()))
    .map((document): [string, string] => [document.fileName, document.getText()]);
  return Object.fromEntries(texts);
}
