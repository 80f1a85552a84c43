import { withFoldersFirst, withVariables } from "../system/environment";
import type { Environment, System } from "../system/system";
import type { Toolkit } from "./types";

function homeVariables(toolkit: Toolkit): Record<string, string> {
  const home = toolkit.layout === "distribution" ? "/usr" : toolkit.root;
  return { CUDA_HOME: home, CUDA_PATH: home };
}

/** Where the toolkit's shared libraries are, beyond the system's own folders. */
function runtimeFolders(system: System, toolkit: Toolkit): string[] {
  const { path } = system;
  // CUDA 13 moved the DLLs from bin to bin\x64.
  if (system.platform === "windows") return [path.join(toolkit.root, "bin"), path.join(toolkit.root, "bin", "x64")];
  if (toolkit.layout === "distribution") return [];
  // conda's own lib folder holds libraries such as libtinfo, which would break the system's programs.
  return toolkit.libraryFolders.filter(
    (folder) => toolkit.layout !== "conda" || folder !== path.join(toolkit.root, "lib"),
  );
}

/** nvcc links from lib64 or from targets/, and pip's wheels have lib alone. */
export function foldersThatNvccMisses(system: System, { layout, libraryFolders }: Toolkit): readonly string[] {
  return system.platform === "linux" && layout === "wheel" ? libraryFolders : [];
}

function searchFolders(system: System, toolkit: Toolkit): Record<string, string[]> {
  const libraries = runtimeFolders(system, toolkit);
  if (system.platform === "windows") return { PATH: libraries };
  const bin = toolkit.root === "/usr" ? [] : [system.path.join(toolkit.root, "bin")];
  return { PATH: bin, LD_LIBRARY_PATH: libraries };
}

/** What makes a new terminal use this toolkit. Each value to prepend ends in the path delimiter. */
export function terminalVariables(
  system: System,
  toolkit: Toolkit,
): { prepend: Record<string, string>; replace: Record<string, string> } {
  const prepend: Record<string, string> = {};
  const replace = homeVariables(toolkit);
  for (const [name, folders] of Object.entries(searchFolders(system, toolkit))) {
    const list = folders.join(system.path.delimiter);
    if (!list) continue;
    // A trailing delimiter with nothing after it would mean "the current folder".
    if (name === "PATH" || system.env[name]) prepend[name] = list + system.path.delimiter;
    else replace[name] = list;
  }
  return { prepend, replace };
}

/** For a project's own build, which looks for nvcc itself. */
export function withToolkit(system: System, env: Environment, toolkit: Toolkit): Environment {
  return withFoldersFirst(
    system,
    withVariables(system, env, homeVariables(toolkit)),
    "PATH",
    searchFolders(system, toolkit).PATH ?? [],
  );
}

/** For a program that was built with the toolkit. */
export function withToolkitLibraries(system: System, env: Environment, toolkit: Toolkit): Environment {
  return withFoldersFirst(
    system,
    env,
    system.platform === "windows" ? "PATH" : "LD_LIBRARY_PATH",
    runtimeFolders(system, toolkit),
  );
}
