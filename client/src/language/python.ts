// Python files and notebook cells, which matter only where they hold CUDA.
import * as vscode from "vscode";
import { CELL_LANGUAGES, pythonHoldsCuda } from "../../../server/src/api";

export const PYTHON_SELECTOR = [
  { language: "python", scheme: "file" },
  ...CELL_LANGUAGES.map((language) => ({ language, notebook: "jupyter-notebook" })),
];

const CELL_SCHEME = "vscode-notebook-cell";

export function isCell({ uri }: vscode.TextDocument): boolean {
  return uri.scheme === CELL_SCHEME;
}

export function isPython(document: vscode.TextDocument): boolean {
  if (isCell(document)) return CELL_LANGUAGES.includes(document.languageId);
  return document.languageId === "python" && document.uri.scheme === "file";
}

/** By its own text alone. */
export function embedsCuda(document: vscode.TextDocument): boolean {
  return isPython(document) && pythonHoldsCuda(document.getText());
}

/** A cell may launch a kernel that another cell holds. */
export function isBesideCuda(document: vscode.TextDocument): boolean {
  if (!isCell(document)) return embedsCuda(document);
  const notebook = vscode.workspace.notebookDocuments.find(({ uri }) => uri.path === document.uri.path);
  return notebook?.getCells().some((cell) => embedsCuda(cell.document)) ?? false;
}
