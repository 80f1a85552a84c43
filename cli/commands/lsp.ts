import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";

export function registerLsp(program: Command): void {
  program
    .command("lsp")
    .description(l10n.t("run the language server, for any editor"))
    .option("--stdio", l10n.t("talk over standard input and output, which is also the default"))
    // Some clients add this; the protocol library reads it.
    .addOption(new Option("--clientProcessId <pid>").hideHelp())
    .action(async () => {
      const { serveEditor } = await import("../serving");
      serveEditor();
    });
}
