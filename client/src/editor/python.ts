// The Python that the user has chosen: in Warpwise's setting, or else in the Python extension.
import * as vscode from "vscode";
import type { ToolchainChoice } from "../../../toolchain/api";
import { pythonSetting, toolchainChoice } from "./settings";

interface PythonExtension {
  readonly environments?: {
    /** An interpreter, or an environment's folder. */
    getActiveEnvironmentPath(resource?: vscode.Uri): { readonly path: string };
  };
}

const GPU_IMPORT = /^[ \t]*(?:import|from)[ \t]+(?:cupy|pycuda|triton|cuda|jax|(torch|numba))\b/m;

/** The import that makes a Python file worth timing on the GPU, as an offset. PyTorch and Numba run on the CPU too. */
export function gpuImportIn(document: vscode.TextDocument): number | undefined {
  if (document.languageId !== "python" || document.uri.scheme !== "file") return undefined;
  const text = document.getText();
  const found = GPU_IMPORT.exec(text);
  return found && (!found[1] || /cuda|gpu|device|triton|cupy/i.test(text)) ? found.index : undefined;
}

/** Without `isNeeded`, the Python extension is asked only if it has started. */
export async function chosenPython(file: vscode.Uri | undefined, isNeeded: boolean): Promise<string | undefined> {
  const own = pythonSetting(file);
  const extension = vscode.extensions.getExtension<PythonExtension | undefined>("ms-python.python");
  if (own || !extension || !(isNeeded || extension.isActive)) return own;
  const api = await extension.activate().then(undefined, () => undefined);
  const chosen = api?.environments?.getActiveEnvironmentPath(file).path;
  // Its word for no choice at all.
  return chosen === "python" ? undefined : chosen;
}

export async function choiceWithPython(file = vscode.window.activeTextEditor?.document.uri): Promise<ToolchainChoice> {
  return { ...toolchainChoice(file), python: await chosenPython(file, true) };
}
