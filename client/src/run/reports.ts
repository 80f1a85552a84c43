// The dialogues that open, export and choose reports.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { commandStep, Refusal } from "../editor/messages";
import { baseFolder } from "../editor/settings";
import type { KernelPage } from "../harness/kernel-page";
import type { Page } from "../panel/page";
import {
  describeOutcome,
  exportRun,
  formatDuration,
  modeLabel,
  programLabel,
  readReportFile,
  type ExportKind,
  type HistoryEntry,
  type Report,
} from "../../../toolchain/api";
import { relocated } from "./relocating";
import type { Results } from "./results";

const FILTERS = { JSON: ["json"] };

type Item = vscode.QuickPickItem & { readonly choose: () => Promise<void> };

function noRunYet(): Refusal {
  return new Refusal(l10n.t("There is no run to work with yet."), [commandStep(l10n.t("Run"), "warpwise.run")]);
}

async function askForFile(title: string, named?: vscode.Uri): Promise<vscode.Uri> {
  const file = named ?? (await vscode.window.showOpenDialog({ title, filters: FILTERS }))?.[0];
  if (!file) throw new vscode.CancellationError();
  return file;
}

async function readReport(file: vscode.Uri): Promise<[report: Report, fileName: string]> {
  const report = await readReportFile(file.fsPath);
  return [await relocated(report, report.program.sources), path.basename(file.fsPath)];
}

export async function openReport(
  results: Results,
  runPage: Page,
  kernelPage: KernelPage,
  named: vscode.Uri | undefined,
): Promise<void> {
  const file = await askForFile(l10n.t("Open Report"), named);
  if (await kernelPage.open(file.fsPath)) return;
  await results.open(...(await readReport(file)));
  await runPage.show();
}

function askWhereToSave({ program }: Report, kind: ExportKind): Thenable<vscode.Uri | undefined> {
  const name = path.parse(programLabel(program)).name + (kind === "report" ? ".report.json" : ".trace.json");
  const defaultUri = vscode.Uri.file(path.join(baseFolder(undefined), name));
  return vscode.window.showSaveDialog({ defaultUri, filters: FILTERS });
}

export async function exportShown({ shown }: Results, kind: ExportKind, named: vscode.Uri | undefined): Promise<void> {
  if (!shown) throw noRunYet();
  if (kind === "chrome-trace" && !shown.report.trace)
    throw new Refusal(l10n.t("This run has no timeline. The Run page says why."));
  const file = named ?? (await askWhereToSave(shown.report, kind));
  if (file) await exportRun(file.fsPath, kind, shown.report);
}

function figuresOf({ mode, kernelsNs, wallNs }: HistoryEntry): string {
  // Under a tool or the emulator, the wall time is not the program's.
  if (mode !== "trace" && mode !== "benchmark") return modeLabel(mode);
  const wall = formatDuration(wallNs);
  return kernelsNs ? l10n.t("kernels {0}, in all {1}", formatDuration(kernelsNs), wall) : wall;
}

function runItems({ shown }: Results, choose: (id: string) => Promise<void>): vscode.QuickPickItem[] {
  if (!shown?.historyOf) return [];
  const items = shown.history.map((entry) => ({
    label: `${entry.isPinned ? "$(pinned) " : ""}${new Date(entry.createdAt).toLocaleString(vscode.env.language)}`,
    description: figuresOf(entry),
    detail: describeOutcome(entry.outcome),
    choose: () => choose(entry.id),
  }));
  return [{ label: programLabel(shown.historyOf), kind: vscode.QuickPickItemKind.Separator }, ...items];
}

async function pick(placeHolder: string, items: readonly vscode.QuickPickItem[]): Promise<void> {
  const picked = await vscode.window.showQuickPick(items as Item[], { placeHolder });
  if (!picked) throw new vscode.CancellationError();
  await picked.choose();
}

export async function showEarlierRun(results: Results): Promise<void> {
  const program = results.shown?.historyOf;
  if (!program) throw noRunYet();
  const question = l10n.t("Which run of {0} do you want to see?", programLabel(program));
  await pick(
    question,
    runItems(results, (id) => results.showPast(id)),
  );
}

/** A file that is named is taken without a question. */
export async function compareWith(results: Results, named: vscode.Uri | undefined): Promise<void> {
  const { shown } = results;
  if (!shown) throw noRunYet();
  const withFile = async (): Promise<void> =>
    results.compareWithFile(...(await readReport(await askForFile(l10n.t("The report to compare with"), named))));
  if (named) return withFile();
  const file: Item = { label: `$(file) ${l10n.t("A report file…")}`, choose: withFile };
  const previous: Item = { label: l10n.t("Always the previous run"), choose: () => results.pin(undefined) };
  await pick(l10n.t("What should {0} be compared with?", shown.fileName ?? programLabel(shown.report.program)), [
    ...(shown.fileName ? [file] : [previous, file]),
    ...runItems(results, (id) => results.compareWithRun(id)),
  ]);
}
