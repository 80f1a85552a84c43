// What the PTX listing and the ptxas figures share: both compile a document's device code.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { describeFirstError, explained } from "../editor/messages";
import { baseFolder } from "../editor/settings";
import type { LanguageServer } from "../language/server";
import { buildOptionsFor } from "../run/build-options";
import type { DeviceCodeRequest, DeviceCodeResult } from "../../../toolchain/api";

/** How long typing must pause before the compiler is started. */
export const PAUSE_MS = 2000;

/** Asks for the document as it is now, saved or not. */
export async function deviceCodeRequest(
  server: LanguageServer,
  document: vscode.TextDocument,
  signal: AbortSignal,
): Promise<DeviceCodeRequest> {
  const file = document.isUntitled ? path.join(baseFolder(undefined), "untitled.cu") : document.fileName;
  const text = document.isUntitled || document.isDirty ? document.getText() : undefined;
  return { ...(await buildOptionsFor(server, document.uri)), file, text, signal };
}

export async function compileWithProgress<Value>(compile: (signal: AbortSignal) => Promise<Value>): Promise<Value> {
  const options = { location: vscode.ProgressLocation.Notification, title: l10n.t("Compiling…"), cancellable: true };
  return vscode.window.withProgress(options, (_, token) => {
    const cancelling = new AbortController();
    token.onCancellationRequested(() => cancelling.abort());
    return compile(cancelling.signal);
  });
}

export function requireCompiled<Value>(result: DeviceCodeResult<Value>): Value {
  switch (result.status) {
    case "ok":
      return result;
    case "aborted":
      throw new vscode.CancellationError();
    case "refused":
      throw explained(result.explanation);
    case "failed":
      throw new Error(l10n.t("The file does not compile. {0}", describeFirstError(result.diagnostics)));
  }
}
