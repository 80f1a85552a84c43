import * as l10n from "@vscode/l10n";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { messageOf } from "../editor/messages";
import { Service } from "../editor/service";
import { choiceWithPython } from "../editor/python";
import { onSettingChanged } from "../editor/settings";
import { systemIfTrusted, trustedSystem } from "../editor/trust";
import { gpuStatus, reportAsMarkdown, runDoctor, type GpuStatus } from "../../../toolchain/api";
import { Page } from "./page";
import type { EnvironmentState, HostMessage } from "./protocol";
import { copy } from "./requests";

const POLL_MS = 2000;

/** The doctor's report and the GPU's live status. Nothing is asked of the machine while the page is out of sight. */
export class EnvironmentPage extends Service {
  readonly page: Page;
  private state: Omit<EnvironmentState, "isTrusted"> = { activity: "idle" };
  private status?: GpuStatus;
  private checking?: AbortController;
  private isOutdated = true;
  private isPolling = false;

  constructor(root: vscode.Uri) {
    super();
    this.page = new Page(root, {
      name: "environment",
      title: l10n.t("CUDA Environment"),
      state: () => this.messages(),
    });
    this.hold(
      this.page,
      this.page.onDidChange(() => this.wake()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.wake()),
      onSettingChanged(["toolkit", "hostCompiler", "gpu", "python"], () => {
        this.isOutdated = true;
        this.wake();
      }),
    );
  }

  async showCheck(smokeTest: boolean): Promise<void> {
    trustedSystem();
    await Promise.all([this.check(smokeTest), this.page.show()]);
  }

  async copyReport(): Promise<void> {
    const system = trustedSystem();
    const report = (!this.isOutdated && this.state.report) || (await runDoctor(system, await choiceWithPython()));
    await copy(reportAsMarkdown(system, report));
  }

  private wake(): void {
    if (!this.page.isVisible || !vscode.workspace.isTrusted) return;
    if (this.isOutdated) void this.check(false);
    if (!this.isPolling) void this.poll();
  }

  private async check(smokeTest: boolean): Promise<void> {
    this.isOutdated = false;
    this.checking?.abort();
    const { signal } = (this.checking = new AbortController());
    this.update({ activity: smokeTest ? "smoke-test" : "checking", report: this.state.report });
    try {
      const report = await runDoctor(trustedSystem(), { ...(await choiceWithPython()), smokeTest, signal });
      if (!signal.aborted) this.update({ activity: "idle", report });
    } catch (error) {
      if (!signal.aborted) this.update({ activity: "idle", error: messageOf(error) });
    }
  }

  /** One query at a time, so that a driver that hangs does not gather waiting processes. */
  private async poll(): Promise<void> {
    this.isPolling = true;
    for (let system; this.page.isVisible && (system = systemIfTrusted()); await sleep(POLL_MS)) {
      this.status = await gpuStatus(system);
      this.page.post({ type: "gpuStatus", status: this.status });
    }
    this.isPolling = false;
  }

  private update(state: typeof this.state): void {
    this.state = state;
    for (const message of this.messages()) this.page.post(message);
    if (state.activity === "idle") this.changed();
  }

  private messages(): HostMessage[] {
    const state = { ...this.state, isTrusted: vscode.workspace.isTrusted };
    const live: HostMessage[] = this.status ? [{ type: "gpuStatus", status: this.status }] : [];
    return [{ type: "environment", state }, ...live];
  }
}
