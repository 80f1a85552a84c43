import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";
import { collect, wholeNumber } from "../option-values";
import { addSourceOptions } from "../source-options";
import { SEVERITIES } from "../../server/src/api";
import { FORMATS, type CheckFlags } from "../check/flags";

export function registerCheck(program: Command): void {
  const command = program
    .command("check")
    .description(l10n.t("find bugs in CUDA files; needs no toolkit and no GPU"))
    .argument("[path...]", l10n.t("files, or folders to search for CUDA code"))
    .addOption(new Option("--format <format>", l10n.t("output format")).choices(FORMATS).default("text"))
    .option("--fix", l10n.t("apply the fixes that are safe"))
    .option("--hints", l10n.t("show hints too, and let --fix mend them"))
    .option("--changed <ref>", l10n.t("check only what the changes since this git commit or branch affect"))
    .addOption(
      new Option(
        "--affected",
        l10n.t("take the paths as changed files, and check what they affect in their project"),
      ).conflicts("changed"),
    )
    .addOption(
      new Option("--fail-on <severity>", l10n.t("the lowest severity that fails the check"))
        .choices(SEVERITIES)
        .default("warning"),
    )
    .option("--strict", l10n.t("fail too if anything was left unchecked, or no file was checked"));
  addSourceOptions(command)
    .option("--rule <id=level>", l10n.t("set a rule to off, hint, info, warning or error"), collect)
    .option("--include <pattern>", l10n.t("take the files that match as CUDA too"), collect)
    .option("--exclude <pattern>", l10n.t("leave out the files that match"), collect)
    .option("--baseline <file>", l10n.t("report only the findings that this baseline does not hold"))
    .option("--write-baseline <file>", l10n.t("record today's findings as a baseline"))
    .option("--no-suppressed", l10n.t("leave out of SARIF the findings that a comment or the baseline excuses"))
    .option(
      "-j, --jobs <count>",
      l10n.t("threads to use; by default as many as the input repays"),
      wholeNumber("--jobs", 1),
    )
    .action(async (paths: string[], flags: CheckFlags) => {
      if (paths.length === 0 && flags.changed === undefined) command.error(`error: missing required argument 'path'`);
      const { check } = await import("../check/check");
      process.exitCode = await check(paths.length > 0 ? paths : ["."], flags);
    });
}
