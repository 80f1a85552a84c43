import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { explained } from "../editor/messages";
import { saveChoice } from "../editor/settings";
import { trustedSystem } from "../editor/trust";
import { findToolkits, formatBytes, gpuStatus, type Gpu, type System } from "../../../toolchain/api";
import type { Machine } from "./machine";

const MIB = 1024 * 1024;

interface Choice extends vscode.QuickPickItem {
  /** The setting's new value; undefined leaves it as it is. */
  readonly choose: () => string | undefined | Promise<string | undefined>;
}

const marked = (label: string, isCurrent: boolean): string => `${isCurrent ? "$(check)" : "$(blank)"} ${label}`;

async function pickAndSave(setting: "toolkit" | "gpu", placeHolder: string, choices: Choice[]): Promise<void> {
  const picked = await vscode.window.showQuickPick(choices, { placeHolder, matchOnDescription: true });
  const value = await picked?.choose();
  if (value !== undefined) await saveChoice(setting, value);
}

function memoryOf({ memoryUsedMiB: used, memoryTotalMiB: total }: Gpu): string | undefined {
  if (used === undefined || total === undefined) return undefined;
  return l10n.t("{0} of {1} in use", formatBytes(used * MIB), formatBytes(total * MIB));
}

export async function selectGpu(machine: Machine): Promise<void> {
  const system = trustedSystem();
  const { gpus, gpu: current } = await machine.look(system);
  const status = gpus.length === 0 ? await gpuStatus(system) : undefined;
  if (status?.kind === "unavailable") throw explained(status.explanation);
  await pickAndSave("gpu", l10n.t("Which GPU should programs be built for and run on?"), [
    ...gpus.map((gpu) => ({
      label: marked(`${gpu.index}: ${gpu.name}`, gpu === current),
      description: [gpu.architecture, memoryOf(gpu)].filter(Boolean).join(" · "),
      choose: () => String(gpu.index),
    })),
    { label: marked(l10n.t("Automatic"), false), description: l10n.t("The program sees every GPU."), choose: () => "" },
  ]);
}

async function browseForToolkit(system: System): Promise<string | undefined> {
  const title = l10n.t("The toolkit's folder");
  const [folder] = (await vscode.window.showOpenDialog({ title, canSelectFolders: true, canSelectFiles: false })) ?? [];
  if (!folder) return undefined;
  const { selected } = await findToolkits(system, { toolkit: folder.fsPath });
  if (!selected) throw new Error(l10n.t("{0} holds no working nvcc. Choose the folder above bin.", folder.fsPath));
  return folder.fsPath;
}

async function showEnvironment(): Promise<undefined> {
  await vscode.commands.executeCommand("warpwise.checkEnvironment");
}

export async function selectToolkit(machine: Machine): Promise<void> {
  const system = trustedSystem();
  const { toolkits, toolkit: current } = await machine.look(system);
  await pickAndSave("toolkit", l10n.t("Which CUDA toolkit should this workspace and its new terminals use?"), [
    ...toolkits.map(({ version, root, nvcc }) => ({
      label: marked(`CUDA ${version}`, root === current?.root),
      description: root,
      choose: () => nvcc,
    })),
    ...(toolkits.length === 0
      ? [{ label: `$(question) ${l10n.t("None was found. Show how to install one")}`, choose: showEnvironment }]
      : []),
    {
      label: marked(l10n.t("Automatic"), false),
      description: l10n.t("The one on PATH comes first."),
      choose: () => "",
    },
    { label: `$(folder) ${l10n.t("Another folder…")}`, choose: () => browseForToolkit(system) },
  ]);
}
