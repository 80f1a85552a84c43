import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";
import { wholeNumber } from "../option-values";
import type { OccupancyFlags } from "../occupancy";

export function registerOccupancy(program: Command): void {
  program
    .command("occupancy")
    .description(l10n.t("compute how many blocks fit on one multiprocessor, and what limits them"))
    .requiredOption("--arch <name>", l10n.t("the GPU's architecture, such as sm_90"))
    .requiredOption("--registers <count>", l10n.t("registers per thread"), wholeNumber("--registers", 0))
    .requiredOption("--block <threads>", l10n.t("threads per block"), wholeNumber("--block", 0))
    .option(
      "--shared <bytes>",
      l10n.t("shared memory per block, static and dynamic together"),
      wholeNumber("--shared", 0),
      0,
    )
    .addOption(new Option("--format <format>", l10n.t("output format")).choices(["text", "json"]).default("text"))
    .action(async (flags: OccupancyFlags) => {
      const { printOccupancy } = await import("../occupancy");
      printOccupancy(flags);
    });
}
