import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { currentCudaEditor } from "../editor/documents";
import type { Machine } from "./machine";

function createItem(id: "selectGpu" | "selectToolkit", name: string, priority: number): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left, priority);
  item.name = name;
  item.command = `warpwise.${id}`;
  return item;
}

/** The chosen GPU and toolkit, while a CUDA file is in view. */
export function showStatusBar(machine: Machine): vscode.Disposable {
  const gpuItem = createItem("selectGpu", l10n.t("Warpwise: GPU"), 2);
  const toolkitItem = createItem("selectToolkit", l10n.t("Warpwise: CUDA Toolkit"), 1);
  gpuItem.tooltip = l10n.t("Select the GPU");
  toolkitItem.tooltip = l10n.t("Select the CUDA toolkit");

  const update = (): void => {
    const { gpu, gpus = [], toolkit } = machine.inventory ?? {};
    const gpuName = gpu && `${gpus.length > 1 ? `${gpu.index}: ` : ""}${gpu.name.replace(/^NVIDIA /, "")}`;
    gpuItem.text = gpuName ? `$(chip) ${gpuName}` : `$(warning) ${l10n.t("No GPU")}`;
    toolkitItem.text = toolkit ? `$(package) CUDA ${toolkit.version}` : `$(warning) ${l10n.t("No CUDA toolkit")}`;
    for (const item of [gpuItem, toolkitItem]) {
      if (machine.inventory && currentCudaEditor()) item.show();
      else item.hide();
    }
  };
  update();
  return vscode.Disposable.from(
    gpuItem,
    toolkitItem,
    machine.onDidChange(update),
    vscode.window.onDidChangeVisibleTextEditors(update),
  );
}
