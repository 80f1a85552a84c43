// Markdown pages that ship inside the extension.
import * as vscode from "vscode";
import { currentLanguage } from "../../../server/src/api";
import { exists } from "./documents";

export async function localisedPage(root: vscode.Uri, english: string, chinese: string): Promise<vscode.Uri> {
  const translated = vscode.Uri.joinPath(root, chinese);
  return currentLanguage() === "zh-cn" && (await exists(translated)) ? translated : vscode.Uri.joinPath(root, english);
}

export async function showPage(page: vscode.Uri): Promise<void> {
  const command = vscode.window.activeTextEditor ? "markdown.showPreviewToSide" : "markdown.showPreview";
  await vscode.commands.executeCommand(command, page);
}

export async function openManual(root: vscode.Uri): Promise<void> {
  // Packaging writes MANUAL.md. A checkout may have only the README that it is copied from.
  const english = (await exists(vscode.Uri.joinPath(root, "MANUAL.md"))) ? "MANUAL.md" : "README.md";
  await showPage(await localisedPage(root, english, "README.zh-CN.md"));
}
