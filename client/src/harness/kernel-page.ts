import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { Service } from "../editor/service";
import { trustedSystem } from "../editor/trust";
import type { Machine } from "../environment/machine";
import type { LanguageServer } from "../language/server";
import { Page } from "../panel/page";
import type { HostMessage } from "../panel/protocol";
import { relocated } from "../run/relocating";
import { readKernelReport } from "../../../toolchain/api";
import { chooseKernel } from "./choosing";
import type { KernelRequest } from "./state";
import { KernelWorkbench } from "./workbench";

/** Runs one kernel alone, checks its output, and tunes it. */
export class KernelPage extends Service {
  readonly page: Page;
  readonly workbench: KernelWorkbench;

  constructor(
    root: vscode.Uri,
    private readonly server: LanguageServer,
    private readonly machine: Machine,
  ) {
    super();
    this.workbench = new KernelWorkbench(server, root.fsPath);
    this.page = new Page(root, {
      name: "kernel",
      title: l10n.t("CUDA Kernel"),
      state: () => [this.message()],
      answer: (message) => message.type === "kernel" && this.answer(message.request),
    });
    const update = (): void => this.page.post(this.message());
    this.hold(
      this.page,
      this.workbench,
      this.workbench.onDidChange(update),
      machine.onDidChange(update),
      vscode.workspace.onDidGrantWorkspaceTrust(update),
    );
  }

  /** @param args A lens's: the file, the kernel's name and its line. */
  async start(tab: "run" | "tune", args: readonly unknown[], mustAsk = false): Promise<void> {
    trustedSystem();
    this.machine.wake();
    await this.workbench.use(await chooseKernel(this.server, args, mustAsk), tab);
    this.show();
    await (tab === "run" ? this.workbench.run() : this.workbench.findKnobs());
  }

  /** False where the file is no report of a kernel. */
  async open(file: string): Promise<boolean> {
    const report = await readKernelReport(file);
    if (!report) return false;
    await this.workbench.open(await relocated(report, report.sources), file);
    this.show();
    return true;
  }

  /** In the side bar it would get only the few lines that the Run page leaves. */
  private show(): void {
    if (!this.page.isVisible) this.page.openInEditor(vscode.ViewColumn.Beside);
  }

  private message(): HostMessage {
    const state = { ...this.workbench.state, isTrusted: vscode.workspace.isTrusted, hasNoGpu: this.machine.hasNoGpu };
    return { type: "kernel", state };
  }

  private answer(request: KernelRequest): Promise<void> {
    const { workbench } = this;
    switch (request.kind) {
      case "choose":
        return this.start(workbench.state.tab, [], true);
      case "show":
        return workbench.show(request.tab);
      case "run":
        return workbench.run(request.wishes, request.onCpu);
      case "tune":
        return workbench.tune(request.wishes, request.sweeps);
      case "apply":
        return workbench.apply(request.variant);
      case "keep":
        return workbench.keep(request.wishes);
      case "pin":
      case "unpin":
        return workbench.pin(request.kind === "pin");
      case "save":
        return workbench.save();
      case "stop":
        return workbench.stop();
    }
  }
}
