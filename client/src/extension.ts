import * as vscode from "vscode";
import { languageOfLocale, useLanguage } from "../../server/src/api";
import { registerCommands } from "./commands/commands";
import { createServices, type Services } from "./services";

let services: Services | undefined;

export function activate(context: vscode.ExtensionContext): void {
  useLanguage(languageOfLocale(vscode.env.language) ?? "en", context.extensionPath);
  services = createServices(context);
  registerCommands(context, services);
}

export async function deactivate(): Promise<void> {
  await services?.server.stop();
}
