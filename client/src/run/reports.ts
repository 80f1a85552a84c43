// The dialogues that open, export and choose reports.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { commandStep, Refusal } from "../editor/messages";
import { baseFolder } from "../editor/settings";
import {
  describeOutcome,
  formatDuration,
  readReportFile,
  toChromeTrace,
  writeReportFile,
  writeTextFile,
  type HistoryEntry,
  type Report,
} from "../../../toolchain/api";
import type { Problems } from "./problems";
import type { Results } from "./results";

const FILTERS = { JSON: ["json"] };

function noRunYet(): Refusal {
  return new Refusal(l10n.t("There is no run to work with yet."), [commandStep(l10n.t("Run"), "warpwise.run")]);
}

export async function openReport(results: Results, problems: Problems, named: vscode.Uri | undefined): Promise<void> {
  const file = named ?? (await vscode.window.showOpenDialog({ title: l10n.t("Open Report"), filters: FILTERS }))?.[0];
  if (!file) throw new vscode.CancellationError();
  const report = await readReportFile(file.fsPath);
  results.showAlone(report);
  problems.showRun(report);
}

async function askWhereToSave({ program }: Report, ending: string): Promise<vscode.Uri | undefined> {
  const name = path.win32.parse(program.path).name + ending;
  const defaultUri = vscode.Uri.file(path.join(baseFolder(undefined), name));
  return vscode.window.showSaveDialog({ defaultUri, filters: FILTERS });
}

export async function exportReport({ shown }: Results, named: vscode.Uri | undefined): Promise<void> {
  if (!shown) throw noRunYet();
  const file = named ?? (await askWhereToSave(shown.report, ".report.json"));
  if (file) await writeReportFile(file.fsPath, shown.report);
}

export async function exportTrace({ shown }: Results, named: vscode.Uri | undefined): Promise<void> {
  if (!shown) throw noRunYet();
  if (!shown.report.trace) throw new Refusal(l10n.t("This run has no timeline. The Run page says why."));
  const file = named ?? (await askWhereToSave(shown.report, ".trace.json"));
  if (file) await writeTextFile(file.fsPath, toChromeTrace(shown.report));
}

function itemOf({
  id,
  createdAt,
  outcome,
  kernelsNs,
  wallNs,
  isPinned,
}: HistoryEntry): vscode.QuickPickItem & { id?: string } {
  const wall = formatDuration(wallNs);
  return {
    id,
    label: `${isPinned ? "$(pinned) " : ""}${new Date(createdAt).toLocaleString(vscode.env.language)}`,
    description: kernelsNs ? l10n.t("kernels {0}, in all {1}", formatDuration(kernelsNs), wall) : wall,
    detail: describeOutcome(outcome),
  };
}

async function pickRun(
  { shown }: Results,
  placeHolder: string,
  first: readonly { label: string; id?: string }[] = [],
): Promise<string | undefined> {
  if (!shown?.history.length) throw noRunYet();
  const picked = await vscode.window.showQuickPick([...first, ...shown.history.map(itemOf)], { placeHolder });
  if (!picked) throw new vscode.CancellationError();
  return picked.id;
}

export async function showEarlierRun(results: Results): Promise<void> {
  const id = await pickRun(results, l10n.t("Which run do you want to see?"));
  if (id) await results.showPast(id);
}

export async function compareWith(results: Results): Promise<void> {
  const previous = { label: l10n.t("Always the previous run") };
  await results.pin(await pickRun(results, l10n.t("Which run should the others be compared with?"), [previous]));
}
