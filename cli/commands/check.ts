import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";
import { collect, wholeNumber } from "../option-values";
import { addSourceOptions } from "../source-options";
import type { CheckFlags } from "../check/flags";

export function registerCheck(program: Command): void {
  const command = program
    .command("check")
    .description(l10n.t("find bugs in CUDA files; needs no toolkit and no GPU"))
    .argument("<path...>", l10n.t("files, or folders to search for .cu and .cuh files"))
    .addOption(
      new Option("--format <format>", l10n.t("output format")).choices(["text", "json", "sarif"]).default("text"),
    )
    .option("--fix", l10n.t("apply the fixes that are safe"))
    .option("--hints", l10n.t("show hints too, and let --fix mend them"));
  addSourceOptions(command)
    .option("--rule <id=level>", l10n.t("set a rule to off, hint, info, warning or error"), collect)
    .option("--exclude <pattern>", l10n.t("leave out the files that match"), collect)
    .option("--baseline <file>", l10n.t("report only the findings that this baseline does not hold"))
    .option("--write-baseline <file>", l10n.t("record today's findings as a baseline"))
    .option(
      "-j, --jobs <count>",
      l10n.t("threads to use; by default as many as the input repays"),
      wholeNumber("--jobs", 1),
    )
    .action(async (paths: string[], flags: CheckFlags) => {
      const { check } = await import("../check/check");
      process.exitCode = await check(paths, flags);
    });
}
