// What `warpwise harness` and `warpwise tune` both make of their flags.
import * as l10n from "@vscode/l10n";
import { absolutePath, openPlanner, type HarnessOptions, type Planner } from "../../server/src/api";
import { explanationAsText, nodeSystem, type Bench, type KernelResult } from "../../toolchain/api";
import { buildRequestOf, printBuild } from "../build";
import { interruptSignal } from "../interrupt";
import { bundle, packageRoot } from "../package";
import { printable } from "../terminal";
import { namerFor, refuseBadConfiguration, workspaceOf } from "../workspace";
import type { SharedFlags } from "./flags";

export function say(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function plannerOf(given: string, flags: SharedFlags): Promise<Planner> {
  const file = absolutePath(given);
  const workspace = workspaceOf(flags);
  refuseBadConfiguration(workspace, [file], namerFor([given]));
  return openPlanner(workspace, file, bundle);
}

export function optionsOf({ kernel, set = [] }: SharedFlags): HarnessOptions {
  const values = set.map((text): [string, string] => {
    const [, name, value] = /^([^=]+)=(.+)$/.exec(text) ?? [];
    if (!name) throw new Error(l10n.t("--set needs a name and a value, such as n=1000, not '{0}'.", text));
    return [name, value!];
  });
  return { name: kernel, values: Object.fromEntries(values) };
}

function amountOf(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (text.trim() && Number(text) >= 0 && Number(text) < Infinity) return Number(text);
  throw new Error(l10n.t("{0} needs a number, not '{1}'.", flag, text));
}

export function judgingOf(flags: SharedFlags): {
  tolerance?: number;
  outputs?: readonly string[];
  timeLimitSeconds?: number;
} {
  const timeLimitSeconds = amountOf("--time-limit", flags.timeLimit) || undefined;
  return { tolerance: amountOf("--tolerance", flags.tolerance), outputs: flags.only, timeLimitSeconds };
}

export function benchOf(flags: SharedFlags, isEmulated: boolean): Bench {
  const signal = interruptSignal();
  const build = { ...buildRequestOf([], { ...flags, output: undefined }, signal), onCommand: undefined };
  return { system: nodeSystem(), packageRoot, build, isEmulated, signal, launcher: flags.launcher };
}

/** Says why nothing ran, and gives the exit status. */
export function reportNotRun(
  { system }: Bench,
  result: Exclude<KernelResult, { status: "ran" }>,
  given: string,
): number {
  if (result.status === "not-built") printBuild(system, result.build, [given]);
  else if (result.blame === "request") throw new Error(explanationAsText(result.explanation));
  else say(explanationAsText(result.explanation));
  return 1;
}
