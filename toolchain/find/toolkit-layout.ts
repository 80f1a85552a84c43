// Where a toolkit keeps its parts: NVIDIA's installers, conda and Linux distributions each have their own way.
import { variable } from "../system/environment";
import { excerpt, probe } from "../system/probe";
import {
  entriesMatching,
  existingFolders,
  findFile,
  findLibrary,
  findProgram,
  isFile,
  isFolder,
  pathFolders,
} from "../system/search";
import type { System } from "../system/system";
import type { Cupti, ToolName, Toolkit } from "./types";
import { architectureNumber } from "./versions";

export interface BrokenToolkit {
  readonly nvcc: string;
  readonly hung: boolean;
  readonly detail: string;
}

const TOOLS: readonly ToolName[] = [
  "ncu",
  "nsys",
  "compute-sanitizer",
  "cuobjdump",
  "nvdisasm",
  "cuda-gdb",
  "cu++filt",
];
const DISTRIBUTION_LIBRARIES = ["/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64"];
const LARGEST_SCRIPT = 16_384;

export async function inspectToolkit(system: System, candidate: string): Promise<Toolkit | BrokenToolkit> {
  const { path } = system;
  const real = await system.files.realPath(candidate);
  const isReal = await isFile(system, path.join(path.dirname(real), "nvcc.profile"));
  // Started through a link, nvcc looks for its headers beside the link.
  const nvcc = isReal ? real : candidate;
  const [banner, codes, bin] = await Promise.all([
    probe(system, nvcc, ["--version"]),
    probe(system, nvcc, ["--list-gpu-code"]),
    isReal ? path.dirname(real) : folderBehindWrapper(system, candidate),
  ]);
  const release = banner.exitCode === 0 ? /release (\d+\.\d+)(?:, V(\d+(?:\.\d+)+))?/.exec(banner.stdout) : null;
  if (!release) return { nvcc, hung: banner.outcome === "timed-out", detail: excerpt(banner.output || banner.stderr) };

  const root = await system.files.realPath(path.dirname(bin));
  const layout = await layoutOf(system, root);
  const { includeFolders, libraryFolders } = await foldersOf(system, root, layout);
  const architectures = new Set(codes.exitCode === 0 ? codes.stdout.match(/\bsm_\d+\b/g) : []);
  const [cupti, tools] = await Promise.all([
    findCupti(system, root, includeFolders, libraryFolders),
    findTools(system, root),
  ]);
  return {
    nvcc,
    root,
    version: release[1]!,
    fullVersion: release[2] ?? release[1]!,
    layout,
    includeFolders,
    libraryFolders,
    architectures: [...architectures].sort((a, b) => architectureNumber(a) - architectureNumber(b)),
    cupti,
    tools,
  };
}

/** Reading the script works even with no host compiler, which a dry run needs. */
async function folderBehindWrapper(system: System, wrapper: string): Promise<string> {
  const size = (await system.files.stat(wrapper))?.size ?? Infinity;
  const script = size <= LARGEST_SCRIPT ? await system.files.readText(wrapper) : undefined;
  const named = /^\s*(?:exec\s+)?["']?(\/[^\s"'$]+)\/nvcc["']?\s/m.exec(script ?? "")?.[1];
  if (named && (await isFile(system, `${named}/nvcc.profile`))) return named;
  const dryRun = await probe(system, wrapper, ["--dryrun", "-E", "probe.cu"]);
  return /^#\$ _HERE_=(.+?)\r?$/m.exec(dryRun.output)?.[1] ?? system.path.dirname(wrapper);
}

async function layoutOf(system: System, root: string): Promise<Toolkit["layout"]> {
  if (root === "/usr" || root === "/usr/lib/nvidia-cuda-toolkit") return "distribution";
  // On Windows, conda installs into the environment's Library folder.
  const environment = system.path.basename(root) === "Library" ? system.path.dirname(root) : root;
  if (await isFolder(system, system.path.join(environment, "conda-meta"))) return "conda";
  const names = await system.files.list(root);
  const hasLibAlone =
    system.platform === "linux" && names.includes("lib") && !names.includes("lib64") && !names.includes("targets");
  return hasLibAlone || /[\\/]nvidia[\\/]cu\d+$/.test(root) ? "wheel" : "nvidia";
}

async function foldersOf(
  system: System,
  root: string,
  layout: Toolkit["layout"],
): Promise<Pick<Toolkit, "includeFolders" | "libraryFolders">> {
  const { path } = system;
  const bases = [...(await entriesMatching(system, path.join(root, "targets"), /-linux$/)), root];
  const libraryNames = system.platform === "windows" ? ["lib\\x64", "lib"] : ["lib64", "lib"];
  const distinct = async (folders: string[]): Promise<string[]> =>
    existingFolders(system, await Promise.all(folders.map((folder) => system.files.realPath(folder))));
  if (layout === "distribution")
    return { includeFolders: await distinct(["/usr/include"]), libraryFolders: await distinct(DISTRIBUTION_LIBRARIES) };
  return {
    includeFolders: await distinct(bases.map((base) => path.join(base, "include"))),
    libraryFolders: await distinct(bases.flatMap((base) => libraryNames.map((name) => path.join(base, name)))),
  };
}

export async function findCupti(
  system: System,
  root: string,
  includeFolders: readonly string[],
  libraryFolders: readonly string[],
): Promise<Cupti | undefined> {
  const { path } = system;
  const extras = (name: string): string => path.join(root, "extras", "CUPTI", name);
  const [header, library] = await Promise.all([
    findFile(system, [extras("include"), ...includeFolders], "cupti.h"),
    findLibrary(system, [extras("lib64"), extras("lib"), ...libraryFolders], "cupti"),
  ]);
  return header && library
    ? { includeFolder: path.dirname(header), libraryFolder: path.dirname(library), libraryFile: path.basename(library) }
    : undefined;
}

async function findTools(system: System, root: string): Promise<Toolkit["tools"]> {
  const { path } = system;
  const nsight =
    system.platform === "windows"
      ? await entriesMatching(
          system,
          `${variable(system, "ProgramFiles") ?? "C:\\Program Files"}\\NVIDIA Corporation`,
          /^Nsight Compute/,
        )
      : await entriesMatching(system, "/opt/nvidia/nsight-compute", /^\d/);
  const folders = [
    // On Windows the bin folder holds only batch files for these, which would take arguments through cmd.exe.
    ...(system.platform === "windows"
      ? [
          path.join(root, "compute-sanitizer"),
          ...nsight.map((folder) => path.join(folder, "target", "windows-desktop-win7-x64")),
        ]
      : []),
    path.join(root, "bin"),
    path.join(root, "compute-sanitizer"),
    ...pathFolders(system),
    ...(await entriesMatching(system, root, /^nsight-compute/)),
    ...nsight,
  ];
  const found = await Promise.all(TOOLS.map(async (name) => [name, await findProgram(system, name, folders)] as const));
  return Object.fromEntries(found.filter(([, file]) => file));
}
