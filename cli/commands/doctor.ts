import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";
import { addToolchainOptions } from "../build-options";
import type { DoctorFlags } from "../doctor";

export function registerDoctor(program: Command): void {
  const command = program
    .command("doctor")
    .description(l10n.t("check the GPU, driver, toolkit and host compiler, and say how to mend them"))
    .addOption(
      new Option("--format <format>", l10n.t("markdown is for a forum, and leaves your name out"))
        .choices(["text", "json", "markdown"])
        .default("text"),
    )
    .option("--no-smoke-test", l10n.t("do not compile and run a small kernel"));
  addToolchainOptions(command).action(async (flags: DoctorFlags) => {
    const { doctor } = await import("../doctor");
    process.exitCode = await doctor(flags);
  });
}
