import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { Service } from "../editor/service";
import { trustedSystem } from "../editor/trust";
import { isBusy, type RunActivity } from "../panel/protocol";
import { showBuildLog } from "../terminal/log";
import type { BuiltProgram, Report, RunMode } from "../../../toolchain/api";
import { buildOnly, selectTarget } from "./building";
import type { Job, JobServices, Wishes } from "./job";
import { chooseProgram, nameOf, saveSources, type Program } from "./program";
import { buildAndRun } from "./running";

/** Lets one job run at a time, and says what it is doing. */
export class Runner extends Service {
  activity: RunActivity = { kind: "idle" };
  private last?: Program;
  private current?: { readonly name: string; readonly stopping: AbortController; readonly ended: Promise<unknown> };

  constructor(private readonly services: JobServices) {
    super();
    this.hold({ dispose: () => void this.stop() });
  }

  programFor(named: vscode.Uri | undefined): Program {
    return chooseProgram(named, this.last);
  }

  /** Undefined where the build did not succeed; the user has been told why. */
  build(program: Program, wishes: Wishes = {}): Promise<BuiltProgram | undefined> {
    return this.start(program, wishes, buildOnly);
  }

  /** Undefined where the program did not start; the user has been told why. */
  run(program: Program, mode: RunMode, wishes: Wishes = {}): Promise<Report | undefined> {
    return this.start(program, wishes, (job) => buildAndRun(job, mode));
  }

  selectTarget(program: Program): Promise<void> {
    return this.start(program, {}, selectTarget);
  }

  async stop(): Promise<void> {
    this.current?.stopping.abort();
    await this.current?.ended;
  }

  private async start<Result>(chosen: Program, wishes: Wishes, work: (job: Job) => Promise<Result>): Promise<Result> {
    const system = trustedSystem();
    const program = await saveSources(chosen);
    while (this.current) await this.makeWay(this.current.name);

    const log = wishes.log ?? showBuildLog(nameOf(program));
    const stopping = new AbortController();
    log.terminal.interrupted.addEventListener("abort", () => stopping.abort());
    const show = (activity: RunActivity): void => this.show(activity);
    this.last = program;
    show({ kind: "building", program: program.file.fsPath });

    const result = work({ ...this.services, system, program, wishes, log, show, signal: stopping.signal }).finally(
      async () => {
        await log.handOver();
        this.current = undefined;
        if (isBusy(this.activity)) show({ kind: "idle" });
      },
    );
    this.current = { name: nameOf(program), stopping, ended: result.catch(() => undefined) };
    return result;
  }

  /** A build can be done again at no cost, but a running program may hold hours of work. */
  private async makeWay(name: string): Promise<void> {
    if (this.activity.kind === "running") {
      const question = l10n.t("{0} is still running.", name);
      const answer = await vscode.window.showWarningMessage(question, { modal: true }, l10n.t("Stop It and Go On"));
      if (!answer) throw new vscode.CancellationError();
    }
    await this.stop();
  }

  private show(activity: RunActivity): void {
    this.activity = activity;
    void vscode.commands.executeCommand("setContext", "warpwise.isBusy", isBusy(activity));
    this.changed();
  }
}
