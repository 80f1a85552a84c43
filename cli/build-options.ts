// The flags that `build`, `run` and `doctor` share.
import * as l10n from "@vscode/l10n";
import type { Command } from "commander";
import type { ToolchainChoice } from "../toolchain/api";
import { collect } from "./option-values";

export interface BuildFlags extends ToolchainChoice {
  readonly arch?: string;
  readonly debug?: boolean;
  readonly includePath?: string[];
  readonly define?: string[];
  readonly flag?: string[];
  readonly target?: string;
  readonly preset?: string | false;
  readonly rebuild?: boolean;
  readonly output?: string;
}

export function addToolchainOptions(command: Command): Command {
  return command
    .option("--toolkit <toolkit>", l10n.t("a CUDA toolkit's folder or version; by default the first nvcc on PATH"))
    .option(
      "--host-compiler <path>",
      l10n.t("the C++ compiler for host code; by default one that the toolkit supports"),
    )
    .option("--gpu <gpu>", l10n.t("a GPU's index or UUID, as nvidia-smi shows it"))
    .option("--python <python>", l10n.t("the Python that has your PyTorch or CuPy; by default the one on PATH"));
}

export function addCompilerOptions(command: Command): Command {
  return command
    .option("--arch <arch>", l10n.t("such as sm_90; by default that of the GPU that is there"))
    .option("--debug", l10n.t("build with -g -G, for a debugger"))
    .option("-I, --include-path <dir>", l10n.t("look for headers in this folder too"), collect)
    .option("-D, --define <name=value>", l10n.t("define a macro"), collect)
    .option("--flag <flag>", l10n.t("pass one argument to nvcc, as in --flag=--use_fast_math"), collect);
}

export function addBuildOptions(command: Command): Command {
  addCompilerOptions(command)
    .option("--target <name>", l10n.t("build this target of the CMake or Make project"))
    .option("--preset <name>", l10n.t("configure the CMake project with this preset"))
    .option("--no-preset", l10n.t("ignore the CMake project's presets"))
    .option("--rebuild", l10n.t("build even if nothing has changed"));
  return addToolchainOptions(command);
}
