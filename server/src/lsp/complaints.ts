// Tells of a wrong configuration in a message, since not every editor lists the diagnostics of files that are not open.
import * as l10n from "@vscode/l10n";
import { MessageType, ShowMessageNotification } from "vscode-languageserver";
import type { Session } from "./session";

/** Each call shows the first complaint that the call before did not have. */
export function createComplainer({ connection, folders, workspace }: Session): () => void {
  let known: readonly string[] = [];
  return () => {
    const refusals = workspace.projects.problems.filter(({ isRefusal }) => isRefusal);
    const messages = [
      ...folders.complaints().map((complaint) => l10n.t("Warpwise settings: {0}", complaint)),
      ...refusals.map(({ file, message }) => `${file}: ${message}`),
    ];
    const message = messages.find((each) => !known.includes(each));
    if (message) void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
    known = messages;
  };
}
