import * as vscode from "vscode";
import { Service } from "../editor/service";
import { onSettingChanged, toolchainChoice } from "../editor/settings";
import { systemIfTrusted } from "../editor/trust";
import {
  findToolkits,
  queryGpus,
  terminalVariables,
  visibleGpus,
  type Gpu,
  type System,
  type Toolkit,
} from "../../../toolchain/api";

export interface Inventory {
  readonly toolkits: readonly Toolkit[];
  readonly toolkit?: Toolkit;
  readonly gpus: readonly Gpu[];
  readonly gpu?: Gpu;
}

/** The toolkits and GPUs that are here, and which are chosen. Unknown until the workspace is trusted. */
export class Machine extends Service {
  inventory?: Inventory;
  private isNeeded = false;
  private latestLook = 0;

  constructor(private readonly terminals: vscode.EnvironmentVariableCollection) {
    super();
    // The variables were kept from the last time, perhaps for a workspace that is no longer trusted.
    if (!vscode.workspace.isTrusted) terminals.clear();
    this.hold(
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.isNeeded && this.refresh()),
      onSettingChanged(["toolkit", "gpu", "run.launcher"], () => this.refresh()),
    );
    // New terminals get the chosen toolkit.
    if (vscode.workspace.getConfiguration("warpwise").get("toolkit")) this.refresh();
  }

  /** Any C++ file wakes the extension, so the machine is asked only once there is CUDA to work on. */
  wake(): void {
    if (!this.isNeeded) this.refresh();
  }

  /** A launcher may well take a program to a GPU. */
  get hasNoGpu(): boolean {
    return this.inventory?.gpus.length === 0 && !vscode.workspace.getConfiguration("warpwise").get("run.launcher");
  }

  refresh(): void {
    this.isNeeded = true;
    const system = systemIfTrusted();
    // A wrong setting is reported by the next command that needs it.
    if (system) this.look(system).catch(() => undefined);
  }

  async look(system: System): Promise<Inventory> {
    const look = ++this.latestLook;
    const choice = toolchainChoice();
    const [{ toolkits, selected }, query] = await Promise.all([findToolkits(system, choice), queryGpus(system)]);
    const gpus = query.kind === "ok" ? query.gpus : [];
    const gpu = visibleGpus(system, gpus, choice.gpu)[0];
    const inventory = { toolkits, toolkit: selected, gpus, gpu };
    if (look === this.latestLook) {
      this.inventory = inventory;
      this.giveToTerminals(system, choice.toolkit ? selected : undefined);
      void vscode.commands.executeCommand("setContext", "warpwise.hasNoGpu", this.hasNoGpu);
      this.changed();
    }
    return inventory;
  }

  private giveToTerminals(system: System, chosen: Toolkit | undefined): void {
    this.terminals.clear();
    if (!chosen) return;
    const { prepend, replace } = terminalVariables(system, chosen);
    // Once more after the shell's start-up files, which often put another toolkit first.
    const when = { applyAtProcessCreation: true, applyAtShellIntegration: true };
    for (const [name, value] of Object.entries(prepend)) this.terminals.prepend(name, value, when);
    for (const [name, value] of Object.entries(replace)) this.terminals.replace(name, value, when);
    this.terminals.description = `CUDA ${chosen.version}`;
  }
}
