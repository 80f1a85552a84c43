import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";
import { addCompilerOptions, addToolchainOptions } from "../build-options";
import type { DeviceCodeFlags } from "../device-code";
import { wholeNumber } from "../option-values";

export function registerDeviceCode(program: Command): void {
  const add = (name: string, description: string, own: Option): Command => {
    const command = program
      .command(name)
      .description(description)
      .argument("<file>", l10n.t("a CUDA file"))
      .option("--kernel <name>", l10n.t("only this kernel"))
      .addOption(own)
      .addOption(new Option("--format <format>", l10n.t("output format")).choices(["text", "json"]).default("text"));
    return addToolchainOptions(addCompilerOptions(command));
  };
  const block = new Option("--block <threads>", l10n.t("give the occupancy with this many threads a block"));
  add(
    "resources",
    l10n.t("show each kernel's registers, spills, stack and shared memory"),
    block.argParser(wholeNumber("--block", 1)),
  ).action(async (file: string, flags: DeviceCodeFlags) =>
    (await import("../device-code")).printResources(file, flags),
  );

  const listings = [
    ["ptx", l10n.t("print a file's PTX, with its source lines")],
    ["sass", l10n.t("print a file's machine code, with its source lines")],
  ] as const;
  for (const [language, description] of listings) {
    const line = new Option("--line <line>", l10n.t("only the code that comes from this line"));
    add(language, description, line.argParser(wholeNumber("--line", 1))).action(
      async (file: string, flags: DeviceCodeFlags) =>
        (await import("../device-code")).printListing(file, language, flags),
    );
  }
}
