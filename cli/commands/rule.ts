import * as l10n from "@vscode/l10n";
import type { Command } from "commander";

export function registerRule(program: Command): void {
  program
    .command("rule")
    .description(l10n.t("print a rule's page, or list the rules"))
    .argument("[id]", l10n.t("the rule, such as missing-barrier"))
    .action(async (id: string | undefined) => {
      const { listRules, pageOfRule } = await import("../rules");
      process.stdout.write(id === undefined ? listRules() : pageOfRule(id));
    });
}
