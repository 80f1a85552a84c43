// `warpwise build`, and the build that `warpwise run` starts with.
import {
  build,
  buildAsText,
  explanationAsText,
  nodeSystem,
  type BuildRequest,
  type BuildResult,
  type System,
} from "../toolchain/api";
import type { BuildFlags } from "./build-options";
import { interruptSignal } from "./interrupt";

export function buildRequestOf(files: readonly string[], flags: BuildFlags, signal: AbortSignal): BuildRequest {
  const { toolkit, hostCompiler, gpu, python, arch, target, preset, rebuild, output } = flags;
  return {
    ...{ files, toolkit, hostCompiler, gpu, python, arch, target, preset, rebuild, output, signal },
    profile: flags.debug ? "debug" : "release",
    includeFolders: flags.includePath,
    defines: flags.define,
    flags: flags.flag,
    onCommand: (command) => process.stderr.write(`$ ${command}\n`),
  };
}

/** Reports to standard error. A failed build sets exit status 1; one that could not be tried throws. */
export function printBuild(system: System, result: BuildResult, files: readonly string[]): void {
  if (result.status === "refused") throw new Error(explanationAsText(result.explanation));
  process.stderr.write(buildAsText(system, result, files));
  if (result.status !== "built") process.exitCode = 1;
}

export async function buildProgram(files: readonly string[], flags: BuildFlags): Promise<void> {
  const system = nodeSystem();
  const result = await build(system, buildRequestOf(files, flags, interruptSignal()));
  printBuild(system, result, files);
  if (result.status === "built") process.stdout.write(`${result.executable}\n`);
}
