import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";
import type { ToolchainChoice } from "../../client/src/toolchain/find/types";
import { addToolchainOptions, interruptSignal } from "../build-options";

interface DoctorFlags extends ToolchainChoice {
  readonly format: "text" | "json" | "markdown";
  readonly smokeTest: boolean;
}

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
    const [{ nodeSystem }, { runDoctor }, { reportAsText }, { reportAsMarkdown }] = await Promise.all([
      import("../../client/src/toolchain/system/node"),
      import("../../client/src/toolchain/doctor/doctor"),
      import("../../client/src/toolchain/doctor/text"),
      import("../../client/src/toolchain/doctor/markdown"),
    ]);
    const system = nodeSystem();
    const signal = interruptSignal();
    const report = await runDoctor(system, { ...flags, signal });
    if (signal.aborted) throw new Error(l10n.t("The doctor was stopped."));
    const formats = {
      text: () => reportAsText(report),
      json: () => `${JSON.stringify(report, undefined, 2)}\n`,
      markdown: () => reportAsMarkdown(system, report),
    };
    process.stdout.write(formats[flags.format]());
    process.exitCode = report.status === "fail" ? 1 : 0;
  });
}
