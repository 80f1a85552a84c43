// The flags that say how source files are read, shared by `check` and `explain`.
import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";
import { PLATFORMS, type Platform } from "../server/src/api";
import { collect } from "./option-values";

export interface SourceFlags {
  readonly includePath?: readonly string[];
  readonly define?: readonly string[];
  readonly compileCommands?: string;
  readonly config?: string;
  readonly rule?: readonly string[];
  readonly platform?: Platform;
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
}

export function addSourceOptions(command: Command): Command {
  return command
    .option("-I, --include-path <dir>", l10n.t("look for headers in this folder too"), collect)
    .option("-D, --define <name=value>", l10n.t("define a macro"), collect)
    .option("--compile-commands <path>", l10n.t("take each file's flags from this compile_commands.json"))
    .addOption(
      new Option(
        "--platform <system>",
        l10n.t("read the code for this system; by default the one that Warpwise runs on"),
      ).choices(PLATFORMS),
    )
    .option("--config <file>", l10n.t("read this file instead of the nearest warpwise.json"));
}
