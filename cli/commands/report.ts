import * as l10n from "@vscode/l10n";
import type { Command } from "commander";
import type { ReportFlags } from "../report";

export function registerReport(program: Command): void {
  program
    .command("report")
    .description(l10n.t("print, compare or export a saved report"))
    .argument("<file>", l10n.t("a report from 'warpwise run --report' or from the editor"))
    .option("--compare <file>", l10n.t("compare it with this earlier report"))
    .option("--chrome-trace <file>", l10n.t("save the timeline for Perfetto"))
    .action(async (file: string, flags: ReportFlags) => {
      const { showReport } = await import("../report");
      await showReport(file, flags);
    });
}
