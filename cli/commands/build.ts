import * as l10n from "@vscode/l10n";
import type { Command } from "commander";
import { addBuildOptions, type BuildFlags } from "../build-options";

export function registerBuild(program: Command): void {
  const command = program
    .command("build")
    .description(l10n.t("build a program with nvcc, and print the executable's path"))
    .argument("<files...>", l10n.t("source files, or the folder of a CMake or Make project"))
    .option("-o, --output <file>", l10n.t("put the executable here; by default it stays in the cache"));
  addBuildOptions(command).action(async (files: string[], flags: BuildFlags) => {
    const { buildProgram } = await import("../build");
    await buildProgram(files, flags);
  });
}
