import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { joinSentences, type BuildDiagnostic, type Explanation } from "../../../toolchain/api";

export interface NextStep {
  readonly title: string;
  readonly run: () => unknown;
}

export function commandStep(title: string, command: string, ...args: unknown[]): NextStep {
  return { title, run: () => vscode.commands.executeCommand(command, ...args) };
}

export function showProblemsStep(): NextStep {
  return commandStep(l10n.t("Show Problems"), "workbench.actions.view.problems");
}

/** Ends a command with a message and what the user can do about it. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly steps: readonly NextStep[] = [],
  ) {
    super(message);
  }
}

/** A notification turns `[text](command:…)` into a link, and a file can have such a name. */
function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** Does not wait: a notification may stay unanswered for ever. */
export function tell(level: "info" | "warning" | "error", message: string, steps: readonly NextStep[] = []): void {
  const { showInformationMessage, showWarningMessage, showErrorMessage } = vscode.window;
  const show = { info: showInformationMessage, warning: showWarningMessage, error: showErrorMessage }[level];
  void show(withoutLinks(message), ...steps).then((chosen) => chosen?.run());
}

export function explained({ cause, cure, command }: Explanation): Refusal {
  const copy = command ? [{ title: l10n.t("Copy Command"), run: () => vscode.env.clipboard.writeText(command) }] : [];
  return new Refusal(joinSentences([cause, cure]), [
    ...copy,
    commandStep(l10n.t("Check Environment"), "warpwise.checkEnvironment"),
  ]);
}

/** Later errors often follow from the first, so a notification gives only that. */
export function describeFirstError(diagnostics: readonly BuildDiagnostic[]): string {
  const { file, line, message, cause, cure } = diagnostics.find(({ severity }) => severity === "error") ?? {};
  const place = file && line ? `${path.basename(file)}:${line}:` : undefined;
  return joinSentences([place, cause ?? message, cure]);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function tellError(error: unknown): void {
  if (error instanceof vscode.CancellationError) return;
  tell("error", messageOf(error), error instanceof Refusal ? error.steps : []);
}
