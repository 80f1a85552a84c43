import type * as vscode from "vscode";
import { buildSettings } from "../editor/settings";
import { openTexts } from "../language/documents";
import type { LanguageServer } from "../language/server";
import type { BuildOptions } from "../../../toolchain/api";

/** The settings, with the same texts, -I and -D that the file is checked under. A build does not depend on the server. */
export async function buildOptionsFor(server: LanguageServer, file: vscode.Uri): Promise<BuildOptions> {
  const settings = { ...buildSettings(file), texts: openTexts() };
  const textDocument = { uri: file.toString() };
  const shared = await server.request("warpwise/compileOptions", { textDocument }).catch(() => undefined);
  return shared ? { ...settings, includeFolders: shared.includePaths, defines: shared.defines } : settings;
}
