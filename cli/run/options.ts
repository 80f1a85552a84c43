// From the flags of `warpwise run` to the options of a run.
import * as l10n from "@vscode/l10n";
import { SANITIZER_TOOLS, type BaselineChoice, type RunOptions, type SanitizerTool } from "../../toolchain/api";
import type { RunFlags } from "./flags";

const MODES = ["emulate", "sanitize", "profile", "benchmark"] as const;

function variableOf(assignment: string): [string, string] {
  const equals = assignment.indexOf("=");
  if (equals < 1) throw new Error(l10n.t("--env needs NAME=VALUE, not '{0}'.", assignment));
  return [assignment.slice(0, equals), assignment.slice(equals + 1)];
}

function secondsOf(text: string): number {
  if (/^\d*\.?\d+$/.test(text) && Number(text) > 0) return Number(text);
  throw new Error(l10n.t("--time-limit needs a number of seconds above 0, not '{0}'.", text));
}

function toolOf(name: string): SanitizerTool {
  const tool = SANITIZER_TOOLS.find((known) => known === name);
  if (!tool)
    throw new Error(l10n.t("There is no sanitizer tool '{0}'. Choose one of: {1}.", name, SANITIZER_TOOLS.join(", ")));
  return tool;
}

function baselineOf({ baselineFunction, baselineRange, baselineCommand }: RunFlags): BaselineChoice | undefined {
  if (baselineFunction !== undefined) return { kind: "function", name: baselineFunction };
  if (baselineRange !== undefined) return { kind: "range", name: baselineRange };
  return baselineCommand === undefined ? undefined : { kind: "command", name: baselineCommand };
}

export function runOptionsOf(flags: RunFlags, args: readonly string[]): RunOptions {
  const { gpu, launcher, traceFolder, repeats } = flags;
  return {
    ...{ args, gpu, launcher, traceFolder, repeats },
    mode: MODES.find((mode) => flags[mode]) ?? "trace",
    memoryLimitBytes: flags.memoryLimit && flags.memoryLimit * 2 ** 20,
    env: Object.fromEntries(flags.env?.map(variableOf) ?? []),
    // As in a shell, the program's arguments name files from where the command was typed.
    cwd: flags.cwd ?? ".",
    timeLimitSeconds: flags.timeLimit === undefined ? undefined : secondsOf(flags.timeLimit),
    isTraced: flags.trace,
    baseline: baselineOf(flags),
    sanitizerTools: flags.sanitizerTool?.map(toolOf),
  };
}
