// Which toolkit each environment variable points to.
import { binFolders, isWorking, type ToolkitSearch } from "../find/toolkits";
import type { Toolkit } from "../find/types";
import { foldersIn, variable } from "../system/environment";
import { entriesMatching, findProgram, isFolder, isInside } from "../system/search";
import type { System } from "../system/system";
import type { VariableEntry } from "./report";

type Name = VariableEntry["name"];

function pointing(name: Name, value: string, { root, version }: Toolkit): VariableEntry {
  return { name, state: "toolkit", value, root, version };
}

function toolkitOf(search: ToolkitSearch, nvcc: string | undefined): Toolkit | undefined {
  const found = search.byCompiler.get(nvcc ?? "");
  return found && isWorking(found) ? found : undefined;
}

/** For a list of folders in which none leads to a toolkit. */
async function withoutToolkit(system: System, name: Name): Promise<VariableEntry> {
  const folders = foldersIn(system, name);
  for (const value of folders)
    if (/cuda/i.test(value) && !(await isFolder(system, value))) return { name, state: "dangling", value };
  return { name, state: folders.length > 0 ? "other" : "unset" };
}

async function readPath(system: System, search: ToolkitSearch): Promise<VariableEntry> {
  const nvcc = await findProgram(system, "nvcc");
  if (!nvcc) return withoutToolkit(system, "PATH");
  const toolkit = toolkitOf(search, nvcc);
  return toolkit ? pointing("PATH", nvcc, toolkit) : { name: "PATH", state: "other", value: nvcc };
}

async function readHome(system: System, search: ToolkitSearch, name: Name): Promise<VariableEntry> {
  const value = variable(system, name);
  if (!value) return { name, state: "unset" };
  if (!(await isFolder(system, value))) return { name, state: "dangling", value };
  // Debian's /usr/lib/cuda stands for its toolkit, though it has no nvcc.
  const toolkit =
    toolkitOf(search, await findProgram(system, "nvcc", binFolders(system, value))) ??
    search.toolkits.find((each) => each.layout === "distribution" && value === "/usr/lib/cuda");
  return toolkit ? pointing(name, value, toolkit) : { name, state: "other", value };
}

async function readLibraryPath(system: System, search: ToolkitSearch): Promise<VariableEntry> {
  const name = "LD_LIBRARY_PATH";
  for (const value of foldersIn(system, name)) {
    const real = await system.files.realPath(value);
    const [runtime] = await entriesMatching(system, real, /^libcudart\.so\.\d+$/);
    const toolkit = search.toolkits.find(
      (each) => each.libraryFolders.includes(real) || (runtime && isInside(system, each.root, real)),
    );
    if (toolkit && (runtime || toolkit.layout === "nvidia")) return pointing(name, value, toolkit);
    // Libraries with no compiler, as pip and conda install for PyTorch.
    if (runtime) return { name, state: "other", value, version: runtime.split(".").at(-1) };
  }
  return withoutToolkit(system, name);
}

export function readVariables(system: System, search: ToolkitSearch): Promise<VariableEntry[]> {
  return Promise.all([
    readPath(system, search),
    readHome(system, search, "CUDA_HOME"),
    readHome(system, search, "CUDA_PATH"),
    ...(system.platform === "windows" ? [] : [readLibraryPath(system, search)]),
  ]);
}
