import { foldersIn, variable } from "../system/environment";
import { entriesMatching, findFile, findLibrary } from "../system/search";
import type { System } from "../system/system";
import type { Toolkit } from "./types";
import { majorOf } from "./versions";
import { wheelFolders } from "./wheels";

export interface Cudnn {
  readonly includeFolder: string;
  /** Absent when the header does not say. */
  readonly version?: string;
  readonly libraryFolder?: string;
  /** The major version of the CUDA that it was built for, when its packaging tells. */
  readonly cudaMajor?: number;
}

const LINUX_TRIPLES = ["x86_64-linux-gnu", "aarch64-linux-gnu"];

/** From the three parts, because CUDNN_VERSION changed its scale in version 9. */
export function parseCudnnVersion(header: string): string | undefined {
  const parts = ["MAJOR", "MINOR", "PATCHLEVEL"].map(
    (part) => new RegExp(`#define\\s+CUDNN_${part}\\s+(\\d+)`).exec(header)?.[1],
  );
  return parts.includes(undefined) ? undefined : parts.join(".");
}

/** NVIDIA's Windows installer keeps a build for each CUDA, in include\12.9 and lib\12.9\x64. */
async function windowsFolders(system: System, toolkit: Toolkit): Promise<string[]> {
  const roots = await entriesMatching(
    system,
    `${variable(system, "ProgramFiles") ?? "C:\\Program Files"}\\NVIDIA\\CUDNN`,
    /^v\d/,
  );
  const builds = (
    await Promise.all(roots.map((root) => entriesMatching(system, `${root}\\include`, /^\d+\.\d+$/)))
  ).flat();
  const suits = (folder: string): boolean => majorOf(system.path.basename(folder)) === majorOf(toolkit.version);
  return [...builds.filter(suits), ...builds, ...roots.map((root) => `${root}\\include`)];
}

export async function findCudnn(system: System, toolkit: Toolkit): Promise<Cudnn | undefined> {
  const { path } = system;
  const onWindows = system.platform === "windows";
  const named = ["CUDNN_PATH", "CUDNN_ROOT"]
    .flatMap((name) => variable(system, name) ?? [])
    .map((root) => path.join(root, "include"));
  const usual = onWindows
    ? await windowsFolders(system, toolkit)
    : ["/usr/include", ...LINUX_TRIPLES.map((triple) => `/usr/include/${triple}`)];
  // PyTorch brings one. It lies beside a toolkit that pip installed.
  const wheels = [
    ...(toolkit.layout === "wheel" ? [path.join(toolkit.root, "..", "cudnn")] : []),
    ...(await wheelFolders(system, /^cudnn$/)),
  ].map((root) => path.join(root, "include"));
  const folders = [...named, ...toolkit.includeFolders, ...usual, ...wheels];
  const header = (await findFile(system, folders, "cudnn_version.h")) ?? (await findFile(system, folders, "cudnn.h"));
  if (!header) return undefined;

  const includeFolder = path.dirname(header);
  const beside = includeFolder.replace(/([\\/])include(?!.*[\\/]include)/, "$1lib");
  const libraryFolders = onWindows
    ? [`${beside}\\x64`, beside]
    : [
        beside,
        `${beside}64`,
        ...LINUX_TRIPLES.map((triple) => `${beside}/${triple}`),
        ...foldersIn(system, "LD_LIBRARY_PATH"),
      ];
  const library = await findLibrary(system, libraryFolders, "cudnn");
  const version = parseCudnnVersion((await system.files.readText(header)) ?? "");
  return {
    includeFolder,
    version,
    libraryFolder: library && path.dirname(library),
    cudaMajor: await builtFor(system, includeFolder),
  };
}

async function builtFor(system: System, includeFolder: string): Promise<number | undefined> {
  const { path } = system;
  const inPath = /[\\/]include[\\/](\d+)\.\d+$|_cuda(\d+)[.\d]*-archive/.exec(includeFolder);
  if (inPath) return Number(inPath[1] ?? inPath[2]);
  const [wheel] = await entriesMatching(system, path.join(includeFolder, "..", "..", ".."), /^nvidia_cudnn_cu\d+-/);
  if (wheel) return Number(/_cu(\d+)-[^\\/]*$/.exec(wheel)?.[1]);
  const [record] = await entriesMatching(
    system,
    path.join(includeFolder, "..", "conda-meta"),
    /^(lib)?cudnn-\d.*\.json$/,
  );
  if (record)
    return Number(/"cuda-version >=(\d+)/.exec((await system.files.readText(record)) ?? "")?.[1]) || undefined;
  if (!includeFolder.startsWith("/usr/include")) return undefined;
  const [debian] = await entriesMatching(system, "/var/lib/dpkg/info", /^libcudnn\d+-cuda-\d+.*\.md5sums$/);
  return Number(/-cuda-(\d+)/.exec(debian ?? "")?.[1]) || undefined;
}
