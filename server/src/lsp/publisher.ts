// Gets the diagnostics of open files to the client, pulled or pushed as it prefers.
import { CancellationToken, DocumentDiagnosticReportKind, type Diagnostic } from "vscode-languageserver";
import type { Steps } from "../workspace/slices";
import { uncheckedInEditor } from "../workspace/unchecked";
import type { ClosedFiles } from "./closed-files";
import { createComplainer } from "./complaints";
import { diagnosticsByFile } from "./diagnostics";
import { fileOf } from "./documents";
import { isJudged, verdictOn, workOn, type Session } from "./session";

export interface Publisher {
  opened(file: string): void;
  edited(file: string): void;
  closed(file: string, uri: string): void;
  /** Brings every open file that something else has changed up to date; with `isForced`, every one. */
  review(isForced: boolean): Steps;
}

/** Long enough for the edits that are already on their way to arrive first. */
const PUSH_DELAY_MILLISECONDS = 1;

export function createPublisher(session: Session, closedFiles: ClosedFiles): Publisher {
  const { connection, client, documents, live } = session;
  const timers = new Map<string, NodeJS.Timeout>();
  const beingPushed = new Set<string>();
  /** By open file, its standing when it was last diagnosed. */
  const standings = new Map<string, string>();
  const complain = createComplainer(session);

  /** What is said of a file can change with the index alone: whether it is judged, and what is left unchecked. */
  function standingOf(file: string): string {
    return JSON.stringify(isJudged(session, file) && uncheckedInEditor(session.workspace, file));
  }

  function isStale(file: string): boolean {
    return live.isStale(file) || (standings.has(file) && standings.get(file) !== standingOf(file));
  }

  function* diagnose(file: string): Steps<Diagnostic[]> {
    const verdict = yield* verdictOn(session, file);
    standings.set(file, standingOf(file));
    // Judging an open file also judges its headers.
    closedFiles.pushSoon();
    return diagnosticsByFile(session, verdict).get(file) ?? [];
  }

  function send(uri: string, diagnostics: Diagnostic[], version?: number): void {
    void connection.sendDiagnostics({
      uri,
      version: client.diagnostics.hasVersions ? version : undefined,
      diagnostics,
    });
  }

  function* diagnoseIfOpen(file: string): Steps<Diagnostic[]> {
    return documents.isOpen(file) ? yield* diagnose(file) : [];
  }

  /** A push that is under way turns to the newest text by itself. */
  async function pushOpen(file: string): Promise<void> {
    if (beingPushed.has(file)) return;
    beingPushed.add(file);
    try {
      const diagnostics = await workOn(session, CancellationToken.None, () => diagnoseIfOpen(file));
      if (documents.isOpen(file)) send(documents.uriOf(file), diagnostics, documents.versionOf(file));
    } finally {
      beingPushed.delete(file);
    }
  }

  function edited(file: string): void {
    if (client.pullsDiagnostics) return;
    clearTimeout(timers.get(file));
    const push = (): void => void (timers.delete(file) && pushOpen(file));
    timers.set(file, setTimeout(push, PUSH_DELAY_MILLISECONDS));
  }

  function askToRefresh(): void {
    const { diagnostics, inlayHints, codeLenses } = client.refreshes;
    void Promise.allSettled([
      diagnostics && client.pullsDiagnostics && connection.languages.diagnostics.refresh(),
      inlayHints && connection.languages.inlayHint.refresh(),
      codeLenses && connection.sendRequest("workspace/codeLens/refresh"),
    ]);
  }

  connection.languages.diagnostics.on(async ({ textDocument }, token) => {
    const items = await workOn(session, token, () => diagnose(fileOf(textDocument.uri)));
    return { kind: DocumentDiagnosticReportKind.Full, items };
  });

  return {
    opened(file) {
      if (closedFiles.forget(file) && client.pullsDiagnostics) send(documents.uriOf(file), []);
      edited(file);
    },
    edited,
    closed(file, uri) {
      live.forget(file);
      standings.delete(file);
      if (!client.pullsDiagnostics) send(uri, []);
    },
    *review(isForced) {
      let wasAnyStale = isForced;
      for (const file of documents.openFiles()) {
        if (isForced || isStale(file)) {
          wasAnyStale = true;
          if (!client.pullsDiagnostics) {
            // At the background's pace, so that the push finds the work done.
            yield* diagnoseIfOpen(file);
            void pushOpen(file);
          }
        }
        yield;
      }
      if (wasAnyStale) askToRefresh();
      closedFiles.push();
      complain();
      if (client.followsChanges) void connection.sendNotification("warpwise/changed");
    },
  };
}
