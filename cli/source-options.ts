// The flags that say how source files are read, shared by `check` and `explain`.
import * as l10n from "@vscode/l10n";
import type { Command } from "commander";

export interface SourceFlags {
  readonly includePath?: readonly string[];
  readonly define?: readonly string[];
  readonly compileCommands?: string;
  readonly config?: string;
  readonly rule?: readonly string[];
  readonly exclude?: readonly string[];
}

export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function addSourceOptions(command: Command): Command {
  return command
    .option("-I, --include-path <dir>", l10n.t("look for headers in this folder too"), collect)
    .option("-D, --define <name=value>", l10n.t("define a macro"), collect)
    .option("--compile-commands <path>", l10n.t("take -I and -D from this compile_commands.json"))
    .option("--config <file>", l10n.t("read this file instead of the nearest warpwise.json"));
}

/** A whole number from `least` up, or an error that names the flag. */
export function wholeNumber(flag: string, least: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new Error(l10n.t("{0} needs a whole number of at least {1}, not '{2}'.", flag, least, text));
  };
}
