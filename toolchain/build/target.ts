// What a build is made with and made for.
import * as l10n from "@vscode/l10n";
import { installToolkit } from "../find/cures";
import { explainAbsentGpu, gpuNamed, queryGpus, visibleGpus } from "../find/gpus";
import { resolveToolchain, suitableCudaMajor, type Toolchain } from "../find/toolchain";
import { withToolkitLibraries } from "../find/toolkit-environment";
import type { Gpu, Toolkit } from "../find/types";
import { architectureNumber, isAtLeast } from "../find/versions";
import { foldersIn, withVariables } from "../system/environment";
import type { Environment, System } from "../system/system";
import { Refusal } from "./refusal";
import { userSets, type Settings } from "./settings";
import type { BuildOptions } from "./types";

export interface Target extends Toolchain {
  /** One for each kind of GPU that the program will see. Empty when the user's flags, or nvcc, decide. */
  readonly architectures: readonly string[];
  /** True when there was no GPU to ask, so that a newer architecture would do as well. */
  readonly isGuess: boolean;
  readonly gpu?: Gpu;
  readonly notes: readonly string[];
  readonly runEnvironment: Environment;
}

const ARCHITECTURE = /^(?:(?:sm|compute)_\d{2,3}[af]?|native|all|all-major)$/;
/** Every toolkit from 10 to 13 builds for it, and its PTX runs on every later GPU. */
const USUAL_ARCHITECTURE = "sm_75";

/** The GPU's own, or else the newest before it, whose PTX the driver can compile. Nothing for a GPU that is too old. */
export function architectureFor(toolkit: Toolkit, architecture: string): string | undefined {
  if (toolkit.architectures.length === 0) return architecture;
  return toolkit.architectures.findLast((each) => architectureNumber(each) <= architectureNumber(architecture));
}

export async function resolveTarget(system: System, options: BuildOptions, settings: Settings): Promise<Target> {
  if (options.arch && !ARCHITECTURE.test(options.arch))
    throw new Refusal({
      cause: l10n.t("'{0}' is not a GPU architecture.", options.arch),
      cure: l10n.t("Write it as sm_90 is written, or leave it out to build for the GPU that is there."),
    });
  const [toolchain, query] = await Promise.all([resolveToolchain(system, options), queryGpus(system, options.signal)]);
  if (toolchain.kind === "missing") throw new Refusal(toolchain.explanation);

  const all = query.kind === "ok" ? query.gpus : [];
  const chosen = options.gpu ? gpuNamed(all, options.gpu) : undefined;
  if (options.gpu && all.length > 0 && !chosen) throw new Refusal(explainAbsentGpu(all, options.gpu));
  const gpus = visibleGpus({ env: { ...system.env, ...options.runVariables } }, all, options.gpu);
  // CUDA counts from the fastest GPU and nvidia-smi along the PCI bus; a UUID means the same to both.
  const visible =
    chosen &&
    (chosen.uuid
      ? { CUDA_VISIBLE_DEVICES: chosen.uuid }
      : { CUDA_VISIBLE_DEVICES: String(chosen.index), CUDA_DEVICE_ORDER: "PCI_BUS_ID" });
  const runEnvironment = withToolkitLibraries(
    system,
    withVariables(system, system.env, visible ?? {}),
    toolchain.toolkit,
  );
  const base = { ...toolchain, gpu: gpus[0], runEnvironment, isGuess: false, notes: [] };
  if (userSets(settings, "architecture")) return { ...base, architectures: [] };
  if (options.arch) return { ...base, architectures: [options.arch] };
  return { ...base, ...architecturesFor(toolchain, gpus) };
}

function architecturesFor(
  { toolkit, host }: Toolchain,
  gpus: readonly Gpu[],
): Pick<Target, "architectures" | "isGuess" | "notes"> {
  const [first] = gpus;
  if (!first) {
    const guess = architectureFor(toolkit, USUAL_ARCHITECTURE) ?? toolkit.architectures[0]!;
    return { architectures: [guess], isGuess: true, notes: [] };
  }
  const own = [...new Set(gpus.flatMap((gpu) => gpu.architecture ?? []))];
  // An old driver does not tell; nvcc can ask the GPU itself.
  if (own.length === 0)
    return { architectures: isAtLeast(toolkit.version, "11.6") ? ["native"] : [], isGuess: false, notes: [] };

  const architectures = [...new Set(own.flatMap((each) => architectureFor(toolkit, each) ?? []))];
  if (architectures.length === 0)
    throw new Refusal({
      cause: l10n.t(
        "CUDA {0} cannot build for the {1} ({2}): it starts at {3}.",
        toolkit.version,
        first.name,
        own[0]!,
        toolkit.architectures[0]!,
      ),
      ...installToolkit(host, suitableCudaMajor(gpus, undefined)),
    });
  const notes = own.flatMap((each) => {
    const used = architectureFor(toolkit, each);
    return used && used !== each
      ? [l10n.t("CUDA {0} does not know {1}, so this is built for {2}.", toolkit.version, each, used)]
      : [];
  });
  return { architectures, isGuess: false, notes };
}

export function architectureFlags(architectures: readonly string[]): string[] {
  if (architectures.length === 1) return [`-arch=${architectures[0]}`];
  return architectures.flatMap((each) => {
    const virtual = each.replace("sm", "compute");
    return [`-gencode=arch=${virtual},code=${each}`, `-gencode=arch=${virtual},code=${virtual}`];
  });
}

const USUAL_HEADER_FOLDERS = [
  "/usr/local/include",
  "/usr/include/x86_64-linux-gnu",
  "/usr/include/aarch64-linux-gnu",
  "/usr/include",
];

/** Where the compiler looks with no flag. */
export function systemHeaderFolders(system: System, { toolkit, compiler }: Target): string[] {
  const ofToolkit = toolkit.includeFolders.flatMap((folder) => [folder, system.path.join(folder, "cccl")]);
  const variables = ["CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH", "INCLUDE"];
  const named = variables.flatMap((name) => foldersIn(system, name, compiler.env));
  return [...ofToolkit, ...named, ...(system.platform === "windows" ? [] : USUAL_HEADER_FOLDERS)];
}
