// The flags and the terminal output that `build` and `run` share.
import * as l10n from "@vscode/l10n";
import type { Command } from "commander";
import type { BuiltProgram } from "../client/src/toolchain/build/types";
import type { ToolchainChoice } from "../client/src/toolchain/find/types";
import type { System } from "../client/src/toolchain/system/system";

export interface BuildFlags extends ToolchainChoice {
  readonly arch?: string;
  readonly debug?: boolean;
  readonly include?: string[];
  readonly define?: string[];
  readonly flag?: string[];
  readonly target?: string;
  readonly rebuild?: boolean;
  readonly output?: string;
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addToolchainOptions(command: Command): Command {
  return command
    .option("--toolkit <toolkit>", l10n.t("a CUDA toolkit's folder or version; by default the first nvcc on PATH"))
    .option(
      "--host-compiler <path>",
      l10n.t("the C++ compiler for host code; by default one that the toolkit supports"),
    )
    .option("--gpu <gpu>", l10n.t("a GPU's index or UUID, as nvidia-smi shows it"));
}

export function addBuildOptions(command: Command): Command {
  command
    .option("--arch <arch>", l10n.t("such as sm_90; by default that of the GPU that is there"))
    .option("--debug", l10n.t("build with -g -G, for a debugger"))
    .option("-I, --include <folder>", l10n.t("also look for headers here"), collect)
    .option("-D, --define <name=value>", l10n.t("define a macro"), collect)
    .option("--flag <flag>", l10n.t("pass one argument to nvcc, as in --flag=--use_fast_math"), collect)
    .option("--target <name>", l10n.t("build this target of the CMake or Make project"))
    .option("--rebuild", l10n.t("build even if nothing has changed"));
  return addToolchainOptions(command);
}

/** Aborts on Ctrl+C. Child processes have a process group of their own, so the terminal's signal misses them. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => controller.abort());
  return controller.signal;
}

/** Reports to standard error. A failed build sets exit status 1; one that could not be tried throws. */
export async function buildForCli(
  system: System,
  files: readonly string[],
  flags: BuildFlags,
  signal: AbortSignal,
): Promise<BuiltProgram | undefined> {
  const [{ build }, { buildAsText, explanationAsText }] = await Promise.all([
    import("../client/src/toolchain/build/build"),
    import("../client/src/toolchain/build/text"),
  ]);
  const { toolkit, hostCompiler, gpu, arch, target, rebuild, output } = flags;
  const result = await build(system, {
    ...{ files, toolkit, hostCompiler, gpu, arch, target, rebuild, output, signal },
    profile: flags.debug ? "debug" : "release",
    includeFolders: flags.include,
    defines: flags.define,
    flags: flags.flag,
    onCommand: (command) => process.stderr.write(`$ ${command}\n`),
  });
  if (result.status === "refused") throw new Error(explanationAsText(result.explanation));
  process.stderr.write(buildAsText(system, result, files));
  if (result.status === "built") return result;
  process.exitCode = 1;
  return undefined;
}
