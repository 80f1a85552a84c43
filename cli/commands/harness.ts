import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";
import { addToolchainOptions } from "../build-options";
import type { HarnessFlags, TuneFlags } from "../harness/flags";
import { collect } from "../option-values";
import { addSourceOptions } from "../source-options";

function addSharedOptions(command: Command): Command {
  command
    .argument("<file>", l10n.t("a CUDA file"))
    .option("--kernel <name>", l10n.t("the kernel, where the file has several"))
    .option("--set <name=value>", l10n.t("give a parameter or a template parameter this value"), collect)
    .option("--tolerance <fraction>", l10n.t("the relative error to allow, in place of the one that suits the type"))
    .option("--only <buffer>", l10n.t("compare this output, and take the others for scratch"), collect)
    .addOption(new Option("--format <format>", l10n.t("output format")).choices(["text", "json"]).default("text"))
    .option("--report <file>", l10n.t("save the report as JSON"))
    .option("--time-limit <seconds>", l10n.t("give up on a launch after this long"))
    .option("--launcher <command>", l10n.t("put this in front of the program, as in 'srun --gres=gpu:1'"))
    .option("--arch <arch>", l10n.t("such as sm_90; by default that of the GPU that is there"))
    .option("--flag <flag>", l10n.t("pass one argument to nvcc, as in --flag=--use_fast_math"), collect);
  return addToolchainOptions(addSourceOptions(command));
}

export function registerHarness(program: Command): void {
  const running = (flags: string, description: string): Option => new Option(flags, description).implies({ run: true });
  const harness = program
    .command("harness")
    .description(l10n.t("write or run a program that calls one kernel"))
    .option("-o, --output <file>", l10n.t("save the program here; by default it is printed"))
    .option("--force", l10n.t("replace that file even if it was edited"))
    .option("--block <shape>", l10n.t("use this block shape, such as 256 or 16x16"))
    .option("--large", l10n.t("choose sizes that keep a GPU busy"))
    .option("--run", l10n.t("run it: on the GPU, or on the CPU where there is none"))
    .addOption(running("--emulate", l10n.t("run on the CPU with no GPU, and check every thread")))
    .addOption(running("--reference <name>", l10n.t("compare with this host function or kernel, or with FILE:KERNEL")))
    .addOption(running("--pin", l10n.t("compare later runs with this one")).conflicts("unpin"))
    .addOption(running("--unpin", l10n.t("forget the pinned run")));
  addSharedOptions(harness).action(async (file: string, flags: HarnessFlags) => {
    process.exitCode = await (await import("../harness/harness")).harness(file, flags);
  });

  const tune = program
    .command("tune")
    .description(l10n.t("find a kernel's fastest block shape, macros and template arguments"))
    .option(
      "--sweep <name=values>",
      l10n.t("try these, as in TILE=8,16,32 or block=128,16x16; a bare name takes usual values"),
      collect,
    )
    .option("--list", l10n.t("show what can be swept, and stop"))
    .option("--apply", l10n.t("write the best variant into the source"))
    .addOption(new Option("--emulate", l10n.t("only check the variants' outputs, on the CPU")).conflicts("apply"));
  addSharedOptions(tune).action(async (file: string, flags: TuneFlags) => {
    process.exitCode = await (await import("../harness/tune")).tune(file, flags);
  });
}
