// Which Python to use.
import * as l10n from "@vscode/l10n";
import type { Explanation, ToolchainChoice } from "../find/types";
import { variable } from "../system/environment";
import { findProgram, isFolder, pathFolders } from "../system/search";
import type { System } from "../system/system";

export const SCRIPT_FILE = /\.pyw?$/i;
export const INTERPRETER = /(?:^|[\\/])(?:python[\d.]*t?|py)(?:\.exe)?$/i;

/** By folder first, so that an environment with only `python` wins over the system's `python3`. */
export async function pythonIn(system: System, folders: readonly string[]): Promise<string | undefined> {
  // Windows' python3 is often only a link to its store.
  const names = system.platform === "windows" ? ["python"] : ["python3", "python"];
  const found = folders.flatMap((folder) => names.map((name) => findProgram(system, name, [folder])));
  return (await Promise.all(found)).find(Boolean);
}

function programFolders({ path }: System, environment: string): string[] {
  return [path.join(environment, "bin"), path.join(environment, "Scripts"), environment];
}

/** Links are left as they are: a virtual environment's Python is one, and finds its packages by its own path. */
export async function findPython(system: System, { python }: ToolchainChoice): Promise<string | undefined> {
  if (!python) {
    const active = variable(system, "VIRTUAL_ENV");
    return pythonIn(system, [...(active ? programFolders(system, active) : []), ...pathFolders(system)]);
  }
  const onPath = /[\\/]/.test(python) ? undefined : await findProgram(system, python.replace(/\.exe$/i, ""));
  if (onPath) return onPath;
  const place = system.path.resolve(
    system.cwd,
    python.replace(/^~(?=[\\/])/, () => system.home),
  );
  if (await isFolder(system, place)) return pythonIn(system, programFolders(system, place));
  return (await system.files.stat(place))?.executable ? place : undefined;
}

export function explainMissingPython({ python }: ToolchainChoice): Explanation {
  return {
    cause: python ? l10n.t("The chosen Python, {0}, was not found.", python) : l10n.t("No Python was found on PATH."),
    cure: chooseAnotherPython(),
  };
}

export function chooseAnotherPython(): string {
  return l10n.t("Activate your environment, or choose its Python with --python or the setting warpwise.python.");
}
