// The CUPTI to trace a script with. PyTorch loads its own, and a process has one library of a name, so the tracer must
// be compiled for that very one. Failing that, a CUPTI at least knows the calls of its own major version.
import { findCupti } from "../find/toolkit-layout";
import { findToolkits } from "../find/toolkits";
import type { Toolkit } from "../find/types";
import { majorOf } from "../find/versions";
import { entriesMatching, existingFolders, findFile } from "../system/search";
import type { System } from "../system/system";
import type { TracerKit } from "../trace/libraries";
import { cupyPackages, type Installation } from "./installation";

/** `roots` hold the parts of one CUDA, each with its own `include` and `lib`. */
async function kitIn(system: System, roots: readonly string[]): Promise<TracerKit | undefined> {
  const below = (name: string): Promise<string[]> =>
    existingFolders(
      system,
      roots.map((root) => system.path.join(root, name)),
    );
  const [includeFolders, libraryFolders] = await Promise.all([below("include"), below("lib")]);
  const cupti = await findCupti(system, roots[0]!, includeFolders, libraryFolders);
  const header = cupti && (await findFile(system, includeFolders, "cuda.h"));
  const version =
    header && Number(/#define\s+CUDA_VERSION\s+(\d+)/.exec((await system.files.readText(header)) ?? "")?.[1]);
  if (!version) return undefined;
  return { fullVersion: `${Math.floor(version / 1000)}.${(version % 1000) / 10}`, includeFolders, cupti };
}

/** From pip's wheels, which share a folder from CUDA 13 on, and from conda's packages. */
async function kitsOf(system: System, { packageFolders, prefix }: Installation): Promise<TracerKit[]> {
  const { path } = system;
  const layouts: string[][] = [];
  for (const folder of packageFolders.map((each) => path.join(each, "nvidia")))
    layouts.push(
      ...(await entriesMatching(system, folder, /^cu\d+$/)).map((root) => [root]),
      ["cuda_cupti", "cuda_runtime", "cuda_nvcc"].map((name) => path.join(folder, name)),
    );
  layouts.push([...(await entriesMatching(system, path.join(prefix, "targets"), /-linux$/)), prefix]);
  return (await Promise.all(layouts.map((roots) => kitIn(system, roots)))).flatMap((kit) => kit ?? []);
}

/** `text` is the script's. It decides where PyTorch and CuPy are both installed, for different versions. */
export async function tracerKitFor(
  system: System,
  installation: Installation,
  text: string,
  selected: Toolkit | undefined,
): Promise<TracerKit | undefined> {
  const ofTorch = majorOf(installation.torch?.cuda ?? "");
  const ofCupy = cupyPackages(installation)[0]?.cudaMajor;
  const major = /\bcupy\b/.test(text) && !/\btorch\b/.test(text) ? ofCupy || ofTorch : ofTorch || ofCupy;
  const fits = (kit: TracerKit): boolean => kit.cupti !== undefined && (!major || majorOf(kit.fullVersion) === major);
  const own = await kitsOf(system, installation);
  const near = [...own, ...(selected ? [selected] : [])];
  return near.find(fits) ?? (await findToolkits(system)).toolkits.find(fits) ?? near.at(-1);
}
