import * as l10n from "@vscode/l10n";
import { Option, type Command } from "commander";
import { addBuildOptions } from "../build-options";
import { collect, wholeNumber } from "../option-values";
import type { RunFlags } from "../run/flags";

const UNTIMED = ["sanitize", "sanitizerTool", "profile"];
const BASELINES = ["baselineFunction", "baselineRange", "baselineCommand"];
const NEEDS_A_GPU = [
  ...UNTIMED,
  ...BASELINES,
  ...["benchmark", "repeats", "chromeTrace", "compare", "pin", "trace", "launcher", "traceFolder", "gpu"],
];

export function registerRun(program: Command): void {
  const baseline = (flags: string, description: string): Option => {
    const option = new Option(flags, description);
    return option.conflicts([...UNTIMED, ...BASELINES.filter((name) => name !== option.attributeName())]);
  };
  const command = program
    .command("run")
    .description(l10n.t("build a program, run it, and show where the GPU's time went"))
    .usage("[options] <files...> [-- args...]")
    .argument("<files...>", l10n.t("source files, a project's folder, a Python script, or an executable"))
    .addOption(
      new Option("--emulate", l10n.t("run on the CPU with no GPU, and check every thread")).conflicts(NEEDS_A_GPU),
    )
    .addOption(
      new Option("--memory-limit <MiB>", l10n.t("the most that an emulated program may allocate"))
        .argParser(wholeNumber("--memory-limit", 1))
        .conflicts(NEEDS_A_GPU)
        .implies({ emulate: true }),
    )
    .option("--report <file>", l10n.t("save the report as JSON"))
    .addOption(
      new Option("--chrome-trace <file>", l10n.t("save the timeline for Perfetto")).conflicts([...UNTIMED, "trace"]),
    )
    .addOption(new Option("--benchmark", l10n.t("repeat the run, and give median and spread")).conflicts(UNTIMED))
    .addOption(
      new Option("--repeats <count>", l10n.t("runs in a benchmark; 10 by default"))
        .argParser(wholeNumber("--repeats", 1))
        .conflicts(UNTIMED)
        .implies({ benchmark: true }),
    )
    .addOption(new Option("--sanitize", l10n.t("check the run with compute-sanitizer")).conflicts("profile"))
    .addOption(
      new Option("--sanitizer-tool <tool>", l10n.t("only this of memcheck, racecheck, synccheck and initcheck"))
        .argParser<readonly string[]>(collect)
        .conflicts("profile")
        .implies({ sanitize: true }),
    )
    .option("--profile", l10n.t("measure kernels against the hardware's limits with Nsight Compute"))
    .addOption(baseline("--baseline-function <name>", l10n.t("give the speed-up over this host function")))
    .addOption(baseline("--baseline-range <name>", l10n.t("give the speed-up over this NVTX range")))
    .addOption(baseline("--baseline-command <command>", l10n.t("give the speed-up over this command")))
    .option("--compare <file>", l10n.t("compare with this report instead of the previous run"))
    .addOption(new Option("--pin", l10n.t("compare later runs with this one")).conflicts(["history", "unpin"]))
    .option("--unpin", l10n.t("compare with the previous run again"))
    .option("--no-history", l10n.t("neither keep this run nor compare it with earlier ones"))
    .option("--no-trace", l10n.t("inject nothing, and give only the wall time"))
    .option("--env <name=value>", l10n.t("set an environment variable for the program"), collect)
    .option("--cwd <folder>", l10n.t("the program's working folder"))
    .option("--time-limit <seconds>", l10n.t("stop the program after this long"))
    .option("--launcher <command>", l10n.t("put this in front of the program, as in 'srun --gres=gpu:1'"))
    .option("--trace-folder <folder>", l10n.t("a folder that the launcher's machine sees too"));
  addBuildOptions(command).action(async (operands: string[], flags: RunFlags) => {
    const { run } = await import("../run/run");
    await run(operands, flags);
  });
}
