import * as l10n from "@vscode/l10n";
import { Command, CommanderError } from "commander";
import { languageOfLocale, languageOfSystem, useLanguage } from "../server/src/api";
import { translatedHelp, translateUsageError } from "./commander-words";
import { guardOutput } from "./output";
import { packageRoot, version } from "./package";

/** Runs one command line. Whatever goes wrong ends as one plain message and exit status 2. */
export async function runProgram(args: readonly string[], addCommands: (program: Command) => void): Promise<void> {
  process.on("uncaughtException", (error) => {
    reportFailure(error);
    process.exit();
  });
  guardOutput();

  try {
    chooseLanguage(args);
    const program = createProgram();
    addCommands(program);
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else reportFailure(error);
  }
}

function reportFailure(error: unknown): void {
  process.stderr.write(`warpwise: ${error instanceof Error ? error.message : String(error)}\n`);
  process.exitCode = 2;
}

/** Reads `--lang` ahead of the parser, because the help texts are translated as the commands are defined. */
function chooseLanguage(args: readonly string[]): void {
  useLanguage(languageOfSystem(process.env, process.platform), packageRoot);
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const at = own.findLastIndex((arg) => arg === "--lang" || arg.startsWith("--lang="));
  const wanted = own[at] === "--lang" ? own[at + 1] : own[at]?.slice("--lang=".length);
  if (wanted === undefined) return;
  const language = languageOfLocale(wanted);
  if (!language) throw new Error(l10n.t("Unknown language '{0}'. Use en or zh-cn.", wanted));
  useLanguage(language, packageRoot);
}

function createProgram(): Command {
  return new Command("warpwise")
    .description(l10n.t("Find CUDA bugs, build and run, and see where the GPU's time went."))
    .version(version, "-V, --version", l10n.t("print the version"))
    .option("--lang <language>", l10n.t("en or zh-cn; by default the system's language"))
    .helpOption("-h, --help", l10n.t("show this help"))
    .helpCommand("help [command]", l10n.t("show a command's help"))
    .configureHelp({ showGlobalOptions: true, ...translatedHelp() })
    .showHelpAfterError(l10n.t("Add --help to see how the command is used."))
    .configureOutput({ outputError: (text, write) => write(translateUsageError(text)) })
    .exitOverride();
}
