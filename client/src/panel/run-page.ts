import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { openDocumentAt, reveal, revealPlace } from "../editor/documents";
import { tell } from "../editor/messages";
import { Service } from "../editor/service";
import type { Machine } from "../environment/machine";
import { mayHoldKernels } from "../language/documents";
import { toPosition } from "../language/locations";
import type { LanguageServer } from "../language/server";
import type { Baselines } from "../run/baselines";
import type { CurrentProgram } from "../run/current";
import { nameOf, programOfReport } from "../run/program";
import type { Results } from "../run/results";
import type { Runner } from "../run/runner";
import { kernelStatistics, programLabel, sourceNameOf, type Report } from "../../../toolchain/api";
import { Page } from "./page";
import type { HostMessage, PageMessage, ReportAction, RunState } from "./protocol";

interface Sources {
  readonly runner: Runner;
  readonly results: Results;
  readonly current: CurrentProgram;
  readonly machine: Machine;
  readonly baselines: Baselines;
  readonly server: LanguageServer;
}

/** What is being built or run, and the report on show. It keeps nothing of its own. */
export class RunPage extends Service {
  readonly page: Page;
  private posted?: Report;

  constructor(
    root: vscode.Uri,
    private readonly sources: Sources,
  ) {
    super();
    const { runner, results, current, machine } = sources;
    this.page = new Page(root, {
      name: "run",
      title: l10n.t("CUDA Run"),
      state: () => [{ type: "report", report: results.shown?.report }, this.state()],
      answer: (message) => this.answer(message),
    });
    const update = (): void => this.update();
    this.hold(
      this.page,
      ...[runner, results, current, machine].map((source) => source.onDidChange(update)),
      vscode.workspace.onDidGrantWorkspaceTrust(update),
    );
  }

  private update(): void {
    const report = this.sources.results.shown?.report;
    if (report !== this.posted) this.page.post({ type: "report", report });
    this.posted = report;
    this.page.post(this.state());
  }

  private state(): HostMessage {
    const { runner, results, current, machine } = this.sources;
    const { history = [], historyOf, fileName, comparison, notCompared } = results.shown ?? {};
    const isScript = current.program?.kind === "script";
    const state: RunState = {
      ...{ history, fileName, comparison, notCompared },
      isTrusted: vscode.workspace.isTrusted,
      activity: runner.activity,
      isStale: results.isStale,
      program: current.program && nameOf(current.program),
      hasNoGpu: machine.hasNoGpu && !isScript,
      isScript,
      historyOf: historyOf && programLabel(historyOf),
      pinnedId: history.find((entry) => entry.isPinned)?.id,
    };
    return { type: "run", state };
  }

  private async answer(message: PageMessage): Promise<void> {
    const { results } = this.sources;
    if (message.type === "showRun") await results.showPast(message.id);
    if (message.type === "pinRun") await results.pin(message.id);
    if (message.type === "openKernel") await this.openKernel(message.name);
    if (message.type === "forReport") await this.actOnReport(message.action);
  }

  private async actOnReport(action: ReportAction): Promise<void> {
    const { results, runner, baselines } = this.sources;
    if (!results.shown) return;
    const program = await programOfReport(results.shown.report, results.shown.fileName === undefined);
    if (action === "setCpuBaseline") await baselines.ask(program);
    else if (action === "runOnCpu") await runner.run(program, "emulate");
    else await runner.run(program, "sanitize", { mayUseCpu: true });
  }

  /** Goes to the definition. A library's kernel has none in reach, so the line that launched it serves. */
  private async openKernel(tracedName: string): Promise<void> {
    const name = sourceNameOf(tracedName);
    const report = this.sources.results.shown?.report;
    const timed = report?.trace && kernelStatistics(report.trace).find((each) => each.name === tracedName);
    const known = timed?.isLibrary ? timed.main.site : timed?.main.definition;
    if (known) return revealPlace(known);
    const sources = (report?.program.sources ?? []).map(({ file }) => file);
    const opened = await Promise.allSettled(
      sources.map(async (file) => openDocumentAt(file) ?? vscode.workspace.openTextDocument(file)),
    );
    const documents = opened.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
    for (const document of new Set([...documents, ...vscode.workspace.textDocuments].filter(mayHoldKernels))) {
      const kernel = (await this.sources.server.kernelsIn(document)).find((each) => sourceNameOf(each.name) === name);
      if (kernel) return reveal(document.uri, toPosition(kernel.nameRange.start));
    }
    if (timed?.main.site) return revealPlace(timed.main.site);
    tell("info", l10n.t("The kernel {0} is in none of the program's files. It may come from a library.", name));
  }
}
