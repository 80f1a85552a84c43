// Settles what is to run, where and in what environment, or why nothing can.
import * as l10n from "@vscode/l10n";
import { splitCommand } from "../../server/src/api";
import type { BuiltProgram } from "../build/types";
import { gpuStatus } from "../doctor/gpu-status";
import { explainAbsentGpu, gpuNamed } from "../find/gpus";
import { withToolkitLibraries } from "../find/toolkit-environment";
import { selectToolkit } from "../find/toolkits";
import type { Explanation, ToolchainChoice } from "../find/types";
import { withVariables } from "../system/environment";
import { findProgram, isFile, isFolder } from "../system/search";
import type { Environment, System } from "../system/system";
import type { Job } from "./job";
import type { RunRequest } from "./options";
import { scriptEnvironment, scriptOf } from "./script";
import { NotStarted } from "./start";

const MOST_REPEATS = 1000;

export function choiceOf({ target, gpu }: RunRequest): ToolchainChoice {
  const choice = target.kind === "source" ? target.build : target.choice;
  return { toolkit: choice?.toolkit, hostCompiler: choice?.hostCompiler, gpu: gpu || choice?.gpu || undefined };
}

/** The source file, script or executable that stands for the program. */
export async function programPath(system: System, { target }: RunRequest): Promise<string> {
  if (target.kind === "source")
    return system.path.resolve(system.cwd, target.build.cwd ?? "", target.build.files[0] ?? "");
  const here = system.path.resolve(system.cwd, target.path);
  if (target.kind === "script" || /[\\/]/.test(target.path) || (await isFile(system, here))) return here;
  return (await findProgram(system, target.path.replace(/\.exe$/i, ""))) ?? here;
}

function refuse(cause: string, cure: string): never {
  throw new NotStarted({ cause, cure });
}

export function wordsOf(line: string): string[] {
  return (
    splitCommand(line, "typed") ?? refuse(l10n.t("A quote is left open in: {0}", line), l10n.t("Close the quote."))
  );
}

/** Throws NotStarted for what would fail anyway, before the time of a build is spent. */
export async function checkRequest(system: System, request: RunRequest): Promise<void> {
  const { target, cwd, repeats, baseline, mode } = request;
  if (target.kind === "script" && mode === "emulate")
    refuse(
      l10n.t("A Python script cannot run on the CPU: its framework needs a real GPU."),
      l10n.t("Check it instead, which needs no GPU: warpwise check {0}", target.path),
    );
  if (target.kind === "executable" && mode === "emulate")
    refuse(
      l10n.t("{0} is no source file, and the emulator has to build the program itself.", target.path),
      l10n.t("Name a .cu file, or a project's folder."),
    );
  if (target.kind !== "source") {
    const status = await system.files.stat(await programPath(system, request));
    if (status?.kind !== "file") refuse(l10n.t("There is no program at {0}.", target.path), l10n.t("Check the path."));
    if (target.kind === "executable" && !status.executable)
      refuse(
        l10n.t("{0} is neither a source file nor executable.", target.path),
        l10n.t("Name a .cu file, or make the program executable with chmod +x."),
      );
  }
  if (cwd && !(await isFolder(system, system.path.resolve(system.cwd, cwd))))
    refuse(l10n.t("The working folder {0} does not exist.", cwd), l10n.t("Check the path."));
  if (
    mode === "benchmark" &&
    repeats !== undefined &&
    !(Number.isInteger(repeats) && repeats >= 1 && repeats <= MOST_REPEATS)
  )
    refuse(
      l10n.t("A benchmark cannot have {0} repeats.", repeats),
      l10n.t("Give a whole number from 1 to {0}.", MOST_REPEATS),
    );
  if (baseline?.kind === "command") wordsOf(baseline.name);
  const [launcher] = wordsOf(request.launcher ?? "");
  if (launcher && !/[\\/.]/.test(launcher) && !(await findProgram(system, launcher)))
    refuse(
      l10n.t("The launcher '{0}' was not found on PATH.", launcher),
      l10n.t("Check its name, or give its whole path."),
    );
}

export function hasLauncher({ launcher }: RunRequest): boolean {
  return Boolean(launcher?.trim());
}

/** Why the program cannot run for want of a GPU. A launcher may well take it to one. */
export async function missingGpu(
  system: System,
  request: RunRequest,
  built?: BuiltProgram,
): Promise<Explanation | undefined> {
  if (built?.gpu || hasLauncher(request) || request.mode === "emulate") return undefined;
  const status = await gpuStatus(system);
  if (status.kind === "unavailable") {
    const { cause } = status.explanation;
    return {
      ...status.explanation,
      cause: l10n.t("The program was not run, because it needs a working GPU and driver. {0}", cause),
    };
  }
  const { gpu } = choiceOf(request);
  if (gpu && !gpuNamed(status.gpus, gpu)) throw new NotStarted(explainAbsentGpu(status.gpus, gpu));
  return undefined;
}

function gpuVariables(request: RunRequest): Environment {
  const { gpu } = choiceOf(request);
  // nvidia-smi counts by bus; CUDA by default puts the fastest first.
  return gpu ? { CUDA_VISIBLE_DEVICES: gpu, CUDA_DEVICE_ORDER: "PCI_BUS_ID" } : {};
}

async function makeRunFolder(system: System, request: RunRequest): Promise<string> {
  // The machines of a cluster share home folders, but not /tmp.
  const usual = hasLauncher(request) ? system.path.join(system.cacheFolder, "runs") : system.tempFolder;
  const parent = system.path.resolve(system.cwd, request.traceFolder || usual);
  try {
    return await system.files.makeUniqueFolder(system.path.join(parent, "warpwise-run-"));
  } catch (error) {
    return refuse(
      l10n.t("Cannot write in {0}: {1}", parent, (error as Error).message),
      l10n.t("Choose another trace folder."),
    );
  }
}

/** The caller removes the job's folder. */
export async function prepareJob(system: System, request: RunRequest, built?: BuiltProgram): Promise<Job> {
  const { path } = system;
  const program = await programPath(system, request);
  const toolkit = built?.toolkit ?? (await selectToolkit(system, choiceOf(request)));
  const beside = (await isFolder(system, program)) ? program : path.dirname(program);
  const cwd = path.resolve(system.cwd, request.cwd || beside);
  const script = await scriptOf(system, request, program, cwd);
  const base = script
    ? scriptEnvironment(system, script, choiceOf(request).toolkit ? toolkit : undefined)
    : (built?.runEnvironment ?? (toolkit ? withToolkitLibraries(system, system.env, toolkit) : system.env));
  return {
    system,
    request,
    executable: built?.executable ?? script?.executable ?? program,
    script,
    toolkit,
    cwd,
    env: withVariables(system, base, { ...gpuVariables(request), ...request.env }),
    launcher: wordsOf(request.launcher ?? ""),
    folder: await makeRunFolder(system, request),
  };
}
