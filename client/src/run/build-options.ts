import type * as vscode from "vscode";
import { openDocumentAt } from "../editor/documents";
import { chosenPython } from "../editor/python";
import { buildSettings } from "../editor/settings";
import { openTexts } from "../language/documents";
import type { LanguageServer } from "../language/server";
import { TORCH_INCLUDE, type BuildOptions } from "../../../toolchain/api";

/** The settings, with the same texts, -I and -D that the file is checked under. A build does not depend on the server. */
export async function buildOptionsFor(server: LanguageServer, file: vscode.Uri): Promise<BuildOptions> {
  const python = await chosenPython(file, TORCH_INCLUDE.test(openDocumentAt(file.fsPath)?.getText() ?? ""));
  const settings = { ...buildSettings(file), python, texts: openTexts() };
  const textDocument = { uri: file.toString() };
  const shared = await server.request("warpwise/compileOptions", { textDocument }).catch(() => undefined);
  return shared ? { ...settings, includeFolders: shared.includePaths, defines: shared.defines } : settings;
}
