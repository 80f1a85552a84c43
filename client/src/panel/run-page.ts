import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { isCuda, openDocumentAt, reveal, revealPlace } from "../editor/documents";
import { tell } from "../editor/messages";
import { Service } from "../editor/service";
import { toPosition } from "../language/locations";
import type { LanguageServer } from "../language/server";
import type { Results } from "../run/results";
import type { Runner } from "../run/runner";
import { kernelStatistics, sourceNameOf, type Report } from "../../../toolchain/api";
import { Page } from "./page";
import type { HostMessage, PageMessage } from "./protocol";

/** What is being built or run, and the report on show. */
export class RunPage extends Service {
  readonly page: Page;
  private posted?: Report;

  constructor(
    root: vscode.Uri,
    private readonly runner: Runner,
    private readonly results: Results,
    private readonly server: LanguageServer,
  ) {
    super();
    this.page = new Page(root, {
      name: "run",
      title: l10n.t("CUDA Run"),
      state: () => [{ type: "report", report: results.shown?.report }, this.state()],
      answer: (message) => this.answer(message),
    });
    const update = (): void => this.update();
    this.hold(
      this.page,
      runner.onDidChange(update),
      results.onDidChange(update),
      vscode.workspace.onDidGrantWorkspaceTrust(update),
    );
  }

  private update(): void {
    const report = this.results.shown?.report;
    if (report !== this.posted) this.page.post({ type: "report", report });
    this.posted = report;
    this.page.post(this.state());
  }

  private state(): HostMessage {
    const { history = [], comparison } = this.results.shown ?? {};
    const pinnedId = history.find((entry) => entry.isPinned)?.id;
    const { isTrusted } = vscode.workspace;
    const { activity } = this.runner;
    return {
      type: "run",
      state: { isTrusted, activity, isStale: this.results.isStale, history, pinnedId, comparison },
    };
  }

  private async answer(message: PageMessage): Promise<void> {
    if (message.type === "showRun") await this.results.showPast(message.id);
    if (message.type === "pinRun") await this.results.pin(message.id);
    if (message.type === "openKernel") await this.openKernel(message.name);
  }

  /** Goes to the definition. A library's kernel has none in reach, so the line that launched it serves. */
  private async openKernel(tracedName: string): Promise<void> {
    const name = sourceNameOf(tracedName);
    const report = this.results.shown?.report;
    const sources = (report?.program.sources ?? []).map(({ file }) => file);
    const opened = await Promise.allSettled(
      sources.map(async (file) => openDocumentAt(file) ?? vscode.workspace.openTextDocument(file)),
    );
    const documents = opened.flatMap((each) => (each.status === "fulfilled" ? [each.value] : []));
    for (const document of new Set([...documents, ...vscode.workspace.textDocuments].filter(isCuda))) {
      const kernel = (await this.server.kernelsIn(document)).find((each) => sourceNameOf(each.name) === name);
      if (kernel) return reveal(document.uri, toPosition(kernel.nameRange.start));
    }
    const timed = report?.trace && kernelStatistics(report.trace).find((each) => each.name === tracedName);
    if (timed?.main.site) return revealPlace(timed.main.site);
    tell("info", l10n.t("The kernel {0} is in none of the program's files. It may come from a library.", name));
  }
}
