import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { isCuda, isSameFile, openDocumentAt } from "../editor/documents";
import { Service } from "../editor/service";
import type { RunState } from "../panel/protocol";
import { compareReports, isStale, type History, type HistoryEntry, type Report } from "../../../toolchain/api";

interface Shown {
  readonly report: Report;
  /** Empty for a report that was opened from a file. */
  readonly history: readonly HistoryEntry[];
  readonly comparison?: RunState["comparison"];
}

/** The report on show, with its program's history and what it is compared with. */
export class Results extends Service {
  shown?: Shown;
  isStale = false;
  private latestChoice = 0;

  constructor(private readonly history: History) {
    super();
    this.hold(
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.followEdit(document)),
      vscode.workspace.onDidOpenTextDocument((document) => this.followEdit(document)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.followEditor(editor)),
    );
    this.followEditor(vscode.window.activeTextEditor);
  }

  /** The report is shown even where it cannot be kept. */
  async add(report: Report): Promise<void> {
    await this.history.add(report).finally(() => this.showInHistory(report));
  }

  showAlone(report: Report): void {
    this.latestChoice++;
    this.set({ report, history: [] });
  }

  async showPast(id: string): Promise<void> {
    const report = this.shown && (await this.history.load(this.shown.report.program.path, id));
    if (!report) throw new Error(l10n.t("That run is no longer in the history, or its file is damaged."));
    await this.showInHistory(report);
  }

  async pin(id: string | undefined): Promise<void> {
    if (!this.shown) return;
    await this.history.pin(this.shown.report.program.path, id);
    await this.showInHistory(this.shown.report);
  }

  /** Whether the document has changed since the report on show. Undefined where that report is not about it. */
  isEdited(document: vscode.TextDocument): boolean | undefined {
    const report = this.shown?.report;
    const source = report?.program.sources.find(({ file }) => isSameFile(document.uri, file));
    return report && source && isStale(report, source.file, document.getText());
  }

  private async showInHistory(report: Report): Promise<void> {
    const choice = ++this.latestChoice;
    const [history, other] = await Promise.all([
      this.history.list(report.program.path),
      this.history.reference(report),
    ]);
    const comparison = other && { withId: other.id, result: compareReports(other, report) };
    if (choice === this.latestChoice) this.set({ report, history, comparison });
  }

  private set(shown: Shown): void {
    this.shown = shown;
    this.isStale = this.hasEdits();
    this.changed();
  }

  private hasEdits(): boolean {
    const documents = this.shown?.report.program.sources.map(({ file }) => openDocumentAt(file)) ?? [];
    return documents.some((document) => document && this.isEdited(document));
  }

  private followEdit(document: vscode.TextDocument): void {
    const isSource = this.shown?.report.program.sources.some(({ file }) => isSameFile(document.uri, file));
    if (!isSource || this.hasEdits() === this.isStale) return;
    this.isStale = !this.isStale;
    this.changed();
  }

  /** Going to a program that has been run brings back its last run. A report opened from a file stays. */
  private followEditor(editor: vscode.TextEditor | undefined): void {
    if (!editor || !isCuda(editor.document) || this.shown?.history.length === 0) return;
    if (this.isEdited(editor.document) === undefined) this.showLastRun(editor.document.fileName).catch(() => undefined);
  }

  private async showLastRun(program: string): Promise<void> {
    const choice = this.latestChoice;
    const [last] = await this.history.list(program);
    const report = last && (await this.history.load(program, last.id));
    if (report && choice === this.latestChoice) await this.showInHistory(report);
  }
}
