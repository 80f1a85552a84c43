// What the Kernel page writes: a harness to keep, a report, and a variant's edits.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import type { Application, HarnessPlan } from "../../../server/src/api";
import { reveal } from "../editor/documents";
import { Refusal } from "../editor/messages";
import { saveHarness, saveKernelReport, type KernelRun, type Tuning } from "../../../toolchain/api";

async function askWhere(beside: string, name: string, filters: Record<string, string[]>): Promise<vscode.Uri> {
  const defaultUri = vscode.Uri.file(path.join(path.dirname(beside), name));
  const file = await vscode.window.showSaveDialog({ title: l10n.t("Save As"), defaultUri, filters });
  if (!file) throw new vscode.CancellationError();
  return file;
}

export async function keepHarness(plan: HarnessPlan): Promise<void> {
  const file = await askWhere(plan.file, `run_${plan.name}.cu`, { CUDA: ["cu"] });
  // The dialogue has asked before replacing a file.
  await saveHarness(file.fsPath, plan, true);
  const document = await vscode.workspace.openTextDocument(file);
  const start = document.positionAt(
    Math.max(0, document.getText().search(plan.missing.length > 0 ? /^#error/m : /^int main/m)),
  );
  await reveal(file, start);
}

export async function saveReport(report: KernelRun | Tuning): Promise<void> {
  const name = `${report.name}.${"variants" in report ? "tuning" : "kernel"}.json`;
  await saveKernelReport((await askWhere(report.file, name, { JSON: ["json"] })).fsPath, report);
}

/** As one step of Undo, and unsaved. Says what it did. */
export async function applyVariant({ edits, remark }: Application): Promise<string[]> {
  const change = new vscode.WorkspaceEdit();
  const places = new Map<string, vscode.Location>();
  for (const { file, start, end, before, text } of edits) {
    const document = await vscode.workspace.openTextDocument(file);
    const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
    if (document.getText(range) !== before)
      throw new Refusal(l10n.t("{0} has changed since the sweep, so nothing was applied.", file));
    change.replace(document.uri, range, text);
    places.set(`${path.basename(file)}:${range.start.line + 1}`, new vscode.Location(document.uri, range));
  }
  if (!(await vscode.workspace.applyEdit(change))) throw new Refusal(l10n.t("The editor refused the edit."));
  const [first] = places.values();
  if (first) await reveal(first.uri, first.range.start.with({ character: 0 }));
  const done = first ? [l10n.t("Changed {0}. Undo takes it back.", [...places.keys()].join(", "))] : [];
  return remark ? [...done, remark] : done;
}
