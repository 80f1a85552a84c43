import { variable } from "../system/environment";
import { entriesMatching, findProgram, findPrograms, isFile, pathFolders } from "../system/search";
import type { System } from "../system/system";
import { inspectToolkit, type BrokenToolkit } from "./toolkit-layout";
import type { ToolchainChoice, Toolkit } from "./types";
import { wheelFolders } from "./wheels";

export interface ToolkitSearch {
  /** Those on PATH first, then CUDA_HOME and CUDA_PATH, then the usual places. */
  readonly toolkits: readonly Toolkit[];
  /** Absent when there is none, or when the chosen one is not there: another is never used in its place. */
  readonly selected?: Toolkit;
  /** Each nvcc that did not answer as nvcc does. */
  readonly broken: readonly BrokenToolkit[];
  /** The toolkit behind each nvcc that was tried. */
  readonly byCompiler: ReadonlyMap<string, Toolkit | BrokenToolkit>;
}

const VERSION = /^\d+(\.\d+)*$/;

export function isWorking(found: Toolkit | BrokenToolkit): found is Toolkit {
  return "root" in found;
}

export async function findToolkits(system: System, choice: ToolchainChoice = {}): Promise<ToolkitSearch> {
  const chosen = await chosenCompiler(system, choice);
  const compilers = [...new Set([...(await candidateCompilers(system)), ...(chosen ? [chosen] : [])])];
  const byCompiler = new Map(
    await Promise.all(compilers.map(async (nvcc) => [nvcc, await inspectToolkit(system, nvcc)] as const)),
  );
  const found = [...byCompiler.values()];
  const toolkits = found
    .filter(isWorking)
    .filter((toolkit, index, all) => all.findIndex((each) => each.root === toolkit.root) === index);
  const ofChosen = chosen === undefined ? undefined : byCompiler.get(chosen);
  const selected = toolkits.find((toolkit) =>
    ofChosen ? isWorking(ofChosen) && ofChosen.root === toolkit.root : suits(toolkit, choice),
  );
  return { toolkits, selected, broken: found.flatMap((each) => (isWorking(each) ? [] : [each])), byCompiler };
}

/** The same toolkit as `findToolkits` selects, without asking the others. */
export async function selectToolkit(system: System, choice: ToolchainChoice): Promise<Toolkit | undefined> {
  const chosen = await chosenCompiler(system, choice);
  if (!chosen && choice.toolkit && !VERSION.test(choice.toolkit)) return undefined;
  for (const nvcc of chosen ? [chosen] : await candidateCompilers(system)) {
    const found = await inspectToolkit(system, nvcc);
    if (isWorking(found) && (chosen || suits(found, choice))) return found;
  }
  return undefined;
}

function suits(toolkit: Toolkit, choice: ToolchainChoice): boolean {
  return !choice.toolkit || `${toolkit.fullVersion}.`.startsWith(`${choice.toolkit}.`);
}

async function chosenCompiler(system: System, { toolkit }: ToolchainChoice): Promise<string | undefined> {
  if (!toolkit || VERSION.test(toolkit)) return undefined;
  const place = system.path.resolve(
    system.cwd,
    toolkit.replace(/^~(?=[\\/])/, () => system.home),
  );
  if (await isFile(system, place)) return place;
  return findProgram(system, "nvcc", [...binFolders(system, place), place]);
}

export function binFolders(system: System, root: string): string[] {
  const { path } = system;
  return [path.join(root, "bin"), ...(system.platform === "windows" ? [path.join(root, "Library", "bin")] : [])];
}

async function candidateCompilers(system: System): Promise<string[]> {
  const named = ["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"].flatMap((name) => variable(system, name) ?? []);
  const roots = [
    ...named,
    ...(await usualRoots(system)),
    ...(await condaEnvironments(system)),
    ...(await wheelFolders(system, /^cu\d+$/)),
  ];
  const absolute = roots.filter((root) => system.path.isAbsolute(root));
  return findPrograms(system, "nvcc", [
    ...pathFolders(system),
    ...absolute.flatMap((root) => binFolders(system, root)),
  ]);
}

async function usualRoots(system: System): Promise<string[]> {
  if (system.platform === "windows") {
    const programs = variable(system, "ProgramFiles") ?? "C:\\Program Files";
    const versioned = Object.entries(system.env).flatMap(([name, value]) =>
      /^CUDA_PATH_V/i.test(name) && value ? [value] : [],
    );
    return [
      ...(await entriesMatching(system, `${programs}\\NVIDIA GPU Computing Toolkit\\CUDA`, /^v\d/)),
      ...versioned,
    ];
  }
  const versioned = await Promise.all(
    ["/usr/local", "/opt", system.home].map((folder) => entriesMatching(system, folder, /^cuda-\d/)),
  );
  return ["/usr/local/cuda", "/opt/cuda", ...versioned.flat(), "/usr"];
}

/** conda, mamba and micromamba all note their environments in this file. */
async function condaEnvironments(system: System): Promise<string[]> {
  const list = await system.files.readText(system.path.join(system.home, ".conda", "environments.txt"));
  return (list ?? "").split(/\r?\n/).filter(Boolean);
}
