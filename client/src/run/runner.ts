import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { isSameFile } from "../editor/documents";
import { tellError } from "../editor/messages";
import { Service } from "../editor/service";
import { trustedSystem } from "../editor/trust";
import { isBusy, type RunActivity } from "../panel/protocol";
import { JobLog, type Ending } from "../terminal/job-log";
import type { BuiltProgram, Report, RunMode } from "../../../toolchain/api";
import { buildOnly } from "./building";
import type { Job, JobServices, Wishes } from "./job";
import { nameOf, type Program } from "./program";
import { programToRun, resolveProgram, selectTarget } from "./resolving";
import { buildAndRun, endingOf } from "./running";
import { saveInputs } from "./saving";

/** A kind of job. It gives undefined where it could not be done; the user has been told why. */
interface Work<Result> {
  perform(job: Job): Promise<Result | undefined>;
  ending?(result: Result): Ending;
}

/** Does `work` on the program that the job's file turns out to belong to. */
async function onProgram<Result>(job: Job, work: (job: Job) => Promise<Result>): Promise<Result | undefined> {
  const program = await resolveProgram(job);
  if (!program) return undefined;
  job.current.use(program);
  job.show({ kind: "building", program: nameOf(program) });
  return work({ ...job, program });
}

/** Lets one job run at a time, and says what it is doing or why the last one failed. */
export class Runner extends Service {
  activity: RunActivity = { kind: "idle" };
  private job?: { readonly stopping: AbortController; readonly ended: Promise<unknown> };

  constructor(private readonly services: JobServices) {
    super();
    const { results } = services;
    let shown = results.shown?.report;
    this.hold(
      // A failure must not stand over a report that it has nothing to do with.
      results.onDidChange(() => {
        if (results.shown?.report !== shown && !isBusy(this.activity)) this.show({ kind: "idle" });
        shown = results.shown?.report;
      }),
      vscode.workspace.onDidChangeTextDocument((edit) => edit.contentChanges.length && this.followEdit(edit.document)),
      vscode.workspace.onDidChangeConfiguration((event) => {
        if (this.activity.kind === "refused" && event.affectsConfiguration("warpwise")) this.show({ kind: "idle" });
      }),
    );
  }

  build(program: Program, wishes: Wishes = {}): Promise<BuiltProgram | undefined> {
    return this.start(program, wishes, { perform: (job) => onProgram(job, buildOnly) });
  }

  run(program: Program, mode: RunMode, wishes: Wishes = {}): Promise<Report | undefined> {
    const perform = async (job: Job): Promise<Report | undefined> =>
      onProgram({ ...job, program: await programToRun(job) }, (each) => buildAndRun(each, mode));
    return this.start(program, wishes, { perform, ending: endingOf });
  }

  async selectTarget(program: Program): Promise<void> {
    await this.start(program, {}, { perform: async (job) => (await selectTarget(job)) || undefined });
  }

  async stop(): Promise<void> {
    this.job?.stopping.abort();
    await this.job?.ended;
  }

  private async start<Result>(chosen: Program, wishes: Wishes, work: Work<Result>): Promise<Result | undefined> {
    const system = trustedSystem();
    let program = chosen;
    do {
      await this.makeWay();
      program = await saveInputs(program);
    } while (this.job);

    const again = (): void => void this.start(program, { ...wishes, terminal: undefined }, work).catch(tellError);
    const log = new JobLog(nameOf(program), again, wishes.terminal);
    const stopping = new AbortController();
    const { signal } = stopping;
    log.terminal.interrupted.addEventListener("abort", () => stopping.abort());
    const show = (activity: RunActivity): void => this.show(activity);
    show({ kind: "building", program: nameOf(program) });

    const result = work.perform({ ...this.services, system, program, wishes, log, show, signal });
    const notDone = (error?: unknown): Ending => ({
      exitCode: signal.aborted || error instanceof vscode.CancellationError ? undefined : 1,
    });
    const ended = result
      .then((value) => (value === undefined ? notDone() : (work.ending?.(value) ?? { exitCode: 0 })), notDone)
      .then(async (ending) => {
        if (isBusy(this.activity)) show({ kind: "idle" });
        await log.finish(ending);
        this.job = undefined;
      });
    this.job = { stopping, ended };
    return result.finally(() => ended);
  }

  /** A build can be done again at no cost, but a running program may hold hours of work. */
  private async makeWay(): Promise<void> {
    if (this.activity.kind === "running") {
      const question = l10n.t("{0} is still running.", this.activity.program);
      const answer = await vscode.window.showWarningMessage(question, { modal: true }, l10n.t("Stop It and Go On"));
      if (!answer) throw new vscode.CancellationError();
    }
    await this.stop();
  }

  private followEdit({ uri }: vscode.TextDocument): void {
    const { activity } = this;
    if (activity.kind !== "build-failed" || activity.isStale) return;
    const files = [this.services.current.lastUsed?.file.fsPath, ...activity.diagnostics.map(({ file }) => file)];
    if (files.some((file) => file && isSameFile(uri, file))) this.show({ ...activity, isStale: true });
  }

  private show(activity: RunActivity): void {
    if (isBusy(activity) !== isBusy(this.activity))
      void vscode.commands.executeCommand("setContext", "warpwise.isBusy", isBusy(activity));
    this.activity = activity;
    this.changed();
  }
}
