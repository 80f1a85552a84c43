import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";
import { collect, wholeNumber } from "../option-values";
import { addSourceOptions } from "../source-options";
import type { ExplainFlags } from "../explain/flags";

export function registerExplain(program: Command): void {
  const command = program
    .command("explain")
    .description(l10n.t("predict what a warp does at each memory access"))
    .argument("<file>", l10n.t("a CUDA file"))
    .addOption(new Option("--format <format>", l10n.t("output format")).choices(["text", "json"]).default("text"))
    .option("--line <line>", l10n.t("draw the accesses or the launch on this line"), wholeNumber("--line", 1))
    .option("--block <shape>", l10n.t("use this block shape, such as 256 or 16x16"))
    .option("--warp <index>", l10n.t("show this warp of the block, counting from 0"), wholeNumber("--warp", 0))
    .option("--arg <name=value>", l10n.t("give a kernel's integer parameter this value"), collect);
  addSourceOptions(command).action(async (file: string, flags: ExplainFlags) => {
    const { explain } = await import("../explain/explain");
    process.exitCode = await explain(file, flags);
  });
}
