import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import type { CheckWorkspaceResult } from "../../../server/src/api";
import { commandStep, Refusal, showProblemsStep, tell } from "../editor/messages";
import { joinSentences } from "../../../toolchain/api";
import type { LanguageServer } from "./server";

function summarise({ files, findings, kernels, unchecked, refused }: CheckWorkspaceResult): string {
  const sentences = [
    l10n.t("Files checked: {0}. Errors: {1}. Warnings: {2}.", files, findings.error, findings.warning),
  ];
  if (kernels.skipped > 0) sentences.push(l10n.t("Kernels that could not be analysed: {0}.", kernels.skipped));
  if (unchecked > 0) sentences.push(l10n.t("Other parts that were left unchecked: {0}.", unchecked));
  if (refused[0]) {
    sentences.push(l10n.t("Files that could not be checked: {0}. The first: {1}", refused.length, refused[0].message));
  }
  return joinSentences(sentences);
}

/** The server shows the progress, and publishes the findings. */
export async function checkWorkspace(server: LanguageServer): Promise<void> {
  if (!vscode.workspace.workspaceFolders) {
    throw new Refusal(l10n.t("No folder is open, so there is nothing more to check."), [
      commandStep(l10n.t("Open Folder"), "vscode.openFolder"),
    ]);
  }
  const result = await server.checkWorkspace();
  if (result.wasCancelled) return tell("info", l10n.t("The check was cancelled. Files checked: {0}.", result.files));
  const isWhole = result.refused.length === 0 && result.kernels.skipped + result.unchecked === 0;
  tell(isWhole ? "info" : "warning", summarise(result), [showProblemsStep()]);
}
