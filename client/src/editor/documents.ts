import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import type { SourcePlace } from "../panel/protocol";

export const CUDA_SELECTOR = [
  { language: "cuda-cpp", scheme: "file" },
  { language: "cuda-cpp", scheme: "untitled" },
];

export function isCuda(document: vscode.TextDocument): boolean {
  return vscode.languages.match(CUDA_SELECTOR, document) > 0;
}

/** The CUDA editor that the user means, also while a panel or a listing has the focus. */
export function currentCudaEditor(): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor && isCuda(editor.document));
}

export function requireCudaEditor(): vscode.TextEditor {
  const editor = currentCudaEditor();
  if (!editor) throw new Error(l10n.t("Open a CUDA file first."));
  return editor;
}

/** Menus pass a command a Uri, the server's lenses a string, and a view's title bar something else. */
export function uriArgument(argument: unknown): vscode.Uri | undefined {
  if (argument instanceof vscode.Uri) return argument;
  return typeof argument === "string" ? vscode.Uri.parse(argument) : undefined;
}

export function isSameFile(uri: vscode.Uri, file: string): boolean {
  return uri.toString() === vscode.Uri.file(file).toString();
}

export function openDocumentAt(file: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => isSameFile(document.uri, file));
}

/** Goes there in the group that shows source code, so that a page in an editor tab stays in view. */
export async function reveal(uri: vscode.Uri, position: vscode.Position): Promise<void> {
  const showing = vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri.toString());
  const viewColumn = (showing ?? currentCudaEditor())?.viewColumn;
  await vscode.window.showTextDocument(uri, { viewColumn, selection: new vscode.Range(position, position) });
}

export async function revealPlace({ file, line, column = 1 }: SourcePlace): Promise<void> {
  const untitled = vscode.workspace.textDocuments.find((each) => each.isUntitled && each.fileName === file);
  const uri = untitled?.uri ?? vscode.Uri.file(file);
  if (!untitled && !(await exists(uri))) throw new Error(l10n.t("{0} is not on this machine.", file));
  await reveal(uri, new vscode.Position(Math.max(0, line - 1), Math.max(0, column - 1)));
}

export async function exists(uri: vscode.Uri): Promise<boolean> {
  return vscode.workspace.fs.stat(uri).then(
    () => true,
    () => false,
  );
}
