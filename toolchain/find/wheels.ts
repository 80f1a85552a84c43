// Where pip has put NVIDIA's wheels. It puts none of their programs on PATH.
import { variable } from "../system/environment";
import { entriesMatching } from "../system/search";
import type { System } from "../system/system";

/** The folders whose names match in each site-packages/nvidia: of the active environment, then the user's own. */
export async function wheelFolders(system: System, pattern: RegExp): Promise<string[]> {
  const { path } = system;
  const active = ["VIRTUAL_ENV", "CONDA_PREFIX"].flatMap((name) => variable(system, name) ?? []);
  const inEach = async (folders: readonly string[], below: string[], names: RegExp): Promise<string[]> =>
    (await Promise.all(folders.map((folder) => entriesMatching(system, path.join(folder, ...below), names)))).flat();
  const libraries =
    system.platform === "windows"
      ? active.map((prefix) => path.join(prefix, "Lib"))
      : await inEach([...active, path.join(system.home, ".local")], ["lib"], /^python3/);
  return inEach(libraries, ["site-packages", "nvidia"], pattern);
}
