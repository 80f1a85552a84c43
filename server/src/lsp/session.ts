// What every handler shares.
import { LSPErrorCodes, ResponseError, type CancellationToken, type Connection } from "vscode-languageserver";
import type { AnalysedDocument } from "../features/types";
import type { LiveAnalysis } from "../workspace/live";
import type { Verdict } from "../workspace/merge";
import type { Bundle } from "../workspace/runner";
import type { Workspace } from "../workspace/workspace";
import type { Client } from "./client";
import { fileOf, type Documents } from "./documents";
import type { Folders } from "./folders";

export interface Session {
  readonly connection: Connection;
  readonly client: Client;
  readonly bundle: Bundle;
  readonly documents: Documents;
  readonly folders: Folders;
  readonly workspace: Workspace;
  readonly live: LiveAnalysis;
  /** Settles once the settings are known. */
  configured: Promise<void>;
}

export const NO_VERDICT: Verdict = { findings: [], kernels: [], problems: [] };

/** Waits for the settings, and spares the work on a request that the client has given up meanwhile. */
export async function admit(session: Session, token: CancellationToken): Promise<void> {
  await session.configured;
  if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, "cancelled");
}

/** For the text as it now is. Undefined for a file that was refused. */
export async function documentFor(
  session: Session,
  { uri }: { readonly uri: string },
  token: CancellationToken,
): Promise<AnalysedDocument | undefined> {
  await admit(session, token);
  const analysis = session.live.analysisOf(fileOf(uri));
  const { unit } = analysis;
  return (
    unit && {
      unit,
      get summary() {
        return analysis.summary()!;
      },
    }
  );
}

export function verdictOn({ folders, live, documents }: Session, file: string): Verdict {
  const verdict = folders.settingsFor(file).isOn("check.enable") ? live.verdictOn(file) : undefined;
  if (!verdict || !documents.isOpen(file)) live.forget(file);
  return verdict ?? NO_VERDICT;
}

export function isBesideCppTools({ folders, client }: Session, file: string): boolean {
  return folders.settingsFor(file).besideCppTools ?? client.hasCppServer ?? false;
}
