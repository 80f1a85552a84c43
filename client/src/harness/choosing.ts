// Which kernel a command means.
import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { requireCudaEditor, uriArgument } from "../editor/documents";
import { Refusal } from "../editor/messages";
import type { LanguageServer } from "../language/server";
import { saveInputs } from "../run/saving";
import { plannerOf } from "./planner";
import type { ChosenKernel } from "./state";

/** The compiler reads only saved files. */
export async function savedFile(file: vscode.Uri): Promise<string> {
  return (await saveInputs({ kind: "source", file })).file.fsPath;
}

/** A lens names one. Otherwise it is the one round the cursor, the only one, or the user's pick. */
export async function chooseKernel(
  server: LanguageServer,
  [uri, name, line]: readonly unknown[],
  mustAsk = false,
): Promise<ChosenKernel> {
  const editor = uriArgument(uri) && typeof name === "string" ? undefined : requireCudaEditor();
  const file = await savedFile(editor?.document.uri ?? uriArgument(uri)!);
  if (!editor) return { file, name: name as string, line: Number(line) };

  const kernels = await server.kernelsIn(await vscode.workspace.openTextDocument(file));
  const cursor = editor.selection.active.line;
  const around = kernels.find(({ range }) => range.start.line <= cursor && cursor <= range.end.line);
  if (around && !mustAsk) return { file, name: around.name, line: around.nameRange.start.line + 1 };
  const entries = (await plannerOf(server, file).entries()).filter(({ kind }) => kind !== "host");
  if (entries.length === 0) throw new Refusal(l10n.t("The file has no kernel that Warpwise can read."));
  const items = entries.map((entry) => ({
    label: entry.name,
    description: entry.kind === "launcher" ? l10n.t("host function") : "",
    entry,
  }));
  const picked =
    items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { placeHolder: l10n.t("Which kernel?") });
  if (!picked) throw new vscode.CancellationError();
  return { file, name: picked.entry.name, line: picked.entry.line };
}
