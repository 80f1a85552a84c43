import * as vscode from "vscode";
import { languageOfLocale, useLanguage } from "../../server/src/api";
import { registerCommands } from "./commands/commands";
import { createServices, type Services } from "./services";
import { leaveWindow } from "./terminal/task";

let services: Services | undefined;

export function activate(context: vscode.ExtensionContext): void {
  useLanguage(languageOfLocale(vscode.env.language) ?? "en", context.extensionPath);
  services = createServices(context);
  registerCommands(context, services);
}

export async function deactivate(): Promise<void> {
  // The run is kept, as stopped.
  leaveWindow();
  await Promise.allSettled([services?.runner.stop(), services?.kernelPage.workbench.stop(), services?.server.stop()]);
}
