// The language server's planner of harnesses, for one file.
import * as vscode from "vscode";
import { Refusal } from "../editor/messages";
import type { LanguageServer } from "../language/server";
import type { Planning } from "../../../toolchain/api";

export function plannerOf(server: LanguageServer, file: string): Planning {
  const textDocument = { uri: vscode.Uri.file(file).toString() };
  const remote =
    <Method extends keyof Planning>(method: Method) =>
    async (...args: unknown[]): Promise<Awaited<ReturnType<Planning[Method]>>> => {
      const { answer, refusal } = await server.request("warpwise/planner", { textDocument, method, args });
      if (refusal !== undefined) throw new Refusal(refusal);
      return answer as Awaited<ReturnType<Planning[Method]>>;
    };
  return {
    entries: remote("entries"),
    plan: remote("plan"),
    writer: remote("writer"),
    tuning: remote("tuning"),
    variant: remote("variant"),
    application: remote("application"),
  };
}
