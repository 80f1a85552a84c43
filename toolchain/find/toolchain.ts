import * as l10n from "@vscode/l10n";
import type { System } from "../system/system";
import { readCompilerLimits, type CompilerLimits } from "./compiler-limits";
import { installFirstToolkit, installHostCompiler, NEWEST_KNOWN_CUDA } from "./cures";
import { findGcc } from "./gcc";
import { queryCudaCeiling, queryGpus } from "./gpus";
import { describeHost, type Host } from "./host";
import type { CompilerProblem, CompilerSearch, HostCompiler } from "./host-compiler";
import { findMsvc } from "./msvc";
import { selectToolkit } from "./toolkits";
import type { Explanation, Gpu, ToolchainChoice, Toolkit } from "./types";
import { architectureNumber, majorOf } from "./versions";

export type { HostCompiler };

export interface Toolchain {
  readonly toolkit: Toolkit;
  readonly compiler: HostCompiler;
  readonly limits: CompilerLimits;
  readonly host: Host;
}

/** On a slow laptop vcvarsall.bat can need longer than the doctor waits. */
const PATIENT_MS = 60_000;

export async function findHostCompiler(
  system: System,
  toolkit: Toolkit | undefined,
  choice: ToolchainChoice,
  timeoutMs?: number,
): Promise<CompilerSearch> {
  const limits = toolkit ? await readCompilerLimits(system, toolkit) : {};
  return system.platform === "windows"
    ? findMsvc(system, limits, choice.hostCompiler, timeoutMs)
    : findGcc(system, toolkit, limits, choice.hostCompiler);
}

export async function resolveToolchain(
  system: System,
  choice: ToolchainChoice = {},
): Promise<({ readonly kind: "ready" } & Toolchain) | { readonly kind: "missing"; readonly explanation: Explanation }> {
  const [host, toolkit] = await Promise.all([describeHost(system), selectToolkit(system, choice)]);
  if (!toolkit) {
    const [query, ceiling] = await Promise.all([queryGpus(system), queryCudaCeiling(system)]);
    const gpus = query.kind === "ok" ? query.gpus : [];
    return { kind: "missing", explanation: explainMissingToolkit(host, choice, suitableCudaMajor(gpus, ceiling)) };
  }
  const search = await findHostCompiler(system, toolkit, choice, PATIENT_MS);
  if (search.kind === "missing")
    return { kind: "missing", explanation: explainMissingCompiler(host, search.problem, search.detail) };
  return { kind: "ready", toolkit, compiler: search.compiler, limits: search.limits, host };
}

/** The newest major version of CUDA that both the driver and the GPUs can run. */
export function suitableCudaMajor(gpus: readonly Gpu[], ceiling: string | undefined): number {
  const oldest = Math.min(...gpus.flatMap((gpu) => (gpu.architecture ? [architectureNumber(gpu.architecture)] : [])));
  const byGpu = oldest < 35 ? 10 : oldest < 50 ? 11 : oldest < 75 ? 12 : NEWEST_KNOWN_CUDA;
  return Math.min(byGpu, ceiling ? majorOf(ceiling) : Infinity);
}

export function explainMissingToolkit(host: Host, choice: ToolchainChoice, major: number): Explanation {
  if (choice.toolkit)
    return {
      cause: l10n.t("The chosen CUDA toolkit, {0}, was not found, or its nvcc does not work.", choice.toolkit),
      cure: l10n.t("Choose one of the toolkits that the doctor lists, or clear the choice."),
    };
  return {
    cause: l10n.t("No CUDA toolkit was found: there is no working nvcc on PATH or in the usual places."),
    ...installFirstToolkit(host, major),
  };
}

export function explainMissingCompiler(host: Host, problem: CompilerProblem, detail = ""): Explanation {
  const install = installHostCompiler(host);
  switch (problem) {
    case "absent":
      return {
        cause:
          host.kind === "windows"
            ? l10n.t(
                "nvcc needs Microsoft's C++ compiler, cl.exe, and none was found. MinGW and VS Code itself do not count.",
              )
            : l10n.t("nvcc needs a C++ compiler for the host code, and no g++ or clang++ was found."),
        ...install,
      };
    case "chosen-absent":
      return {
        cause: l10n.t("The chosen host compiler, {0}, was not found.", detail),
        cure: l10n.t("Correct its path, or clear the choice so that one is found for you."),
      };
    case "unreadable":
      return { cause: l10n.t("The host compiler hangs, or does not answer as a compiler does."), ...install };
    case "no-cpp-workload":
      return { cause: l10n.t("Visual Studio is installed without its C++ compiler, cl.exe."), ...install };
    case "32-bit":
      return { cause: l10n.t("This cl.exe is the 32-bit one, which makes cudafe++ die with 0xC0000005."), ...install };
    case "environment-failed":
      return {
        cause: l10n.t("Visual Studio's vcvarsall.bat failed or took too long to set up the x64 compiler."),
        cure: l10n.t("Try again. If it still fails, repair the installation in the Visual Studio Installer."),
      };
    case "no-windows-sdk":
      return { cause: l10n.t("MSVC is installed without a Windows SDK, so even stdio.h is missing."), ...install };
  }
}
