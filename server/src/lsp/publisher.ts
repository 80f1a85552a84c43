// Gets the diagnostics of open files to the client, pulled or pushed as it prefers.
import { setImmediate } from "node:timers/promises";
import { CancellationToken, DocumentDiagnosticReportKind, type Diagnostic } from "vscode-languageserver";
import { runFor, type Steps } from "../workspace/slices";
import { uncheckedInEditor } from "../workspace/unchecked";
import type { ClosedFiles } from "./closed-files";
import { createComplainer } from "./complaints";
import { diagnosticsByFile, inDocument } from "./diagnostics";
import { createFirstFindings } from "./first-findings";
import { admit, isJudged, verdictOn, workOn, type Session } from "./session";

export interface Publisher {
  opened(file: string): void;
  edited(file: string): void;
  closed(file: string, uri: string): void;
  /** Brings every open file that something else has changed up to date; with `isForced`, every one. */
  review(isForced: boolean): Steps;
}

/** Long enough for the edits that are already on their way to arrive first. */
const PUSH_DELAY_MILLISECONDS = 1;
/** An answer within this time feels instant, and two answers would cost more than one. */
const UNNOTICED_MILLISECONDS = 100;

export function createPublisher(session: Session, closedFiles: ClosedFiles): Publisher {
  const { connection, client, documents, live } = session;
  const timers = new Map<string, NodeJS.Timeout>();
  const beingPushed = new Set<string>();
  const beingFinished = new Set<string>();
  /** By open file, its standing when it was last diagnosed. */
  const standings = new Map<string, string>();
  /** By open notebook, since a cell that is deleted must lose its diagnostics. */
  const pushedCells = new Map<string, readonly string[]>();
  const first = createFirstFindings(session);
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

  function sendOpen(file: string, diagnostics: Diagnostic[]): void {
    const cells = documents.cellsOf(file);
    if (!cells) return send(documents.uriOf(file), diagnostics, documents.versionOf(file));
    for (const cell of new Set([...cells, ...(pushedCells.get(file) ?? [])]))
      send(cell, cells.includes(cell) ? inDocument(documents, cell, diagnostics) : []);
    pushedCells.set(file, cells);
  }

  function* diagnoseIfOpen(file: string): Steps<Diagnostic[]> {
    return documents.isOpen(file) ? yield* diagnose(file) : [];
  }

  function* diagnoseUnlessEdited(file: string, version: number | undefined): Steps<Diagnostic[] | undefined> {
    return documents.versionOf(file) === version ? yield* diagnose(file) : undefined;
  }

  /** Nothing where the whole verdict is about as quick. */
  async function diagnoseFirst(file: string, token: CancellationToken): Promise<Diagnostic[] | undefined> {
    await admit(session, token);
    if (!first.canFollow(file) || runFor(UNNOTICED_MILLISECONDS, verdictOn(session, file)).done) return undefined;
    const diagnostics = await workOn(session, token, () => first.of(file));
    if (diagnostics) first.shown(file, diagnostics);
    return diagnostics;
  }

  async function diagnoseWhole(file: string, token: CancellationToken): Promise<Diagnostic[]> {
    const diagnostics = await workOn(session, token, () => diagnose(file));
    first.shown(file, diagnostics);
    return diagnostics;
  }

  /** For a client that was given the first findings alone. Work that is under way turns to the newest text by itself. */
  async function finishAndRefresh(file: string): Promise<void> {
    if (beingFinished.has(file)) return;
    beingFinished.add(file);
    // After the answer that is about to leave.
    await setImmediate();
    await workOn(session, CancellationToken.None, () => diagnoseIfOpen(file)).finally(() => beingFinished.delete(file));
    await connection.languages.diagnostics.refresh();
  }

  /** A push that is under way turns to the newest text by itself. */
  async function pushOpen(file: string): Promise<void> {
    if (beingPushed.has(file)) return;
    beingPushed.add(file);
    try {
      for (let isWhole = false; !isWhole && documents.isOpen(file);) {
        const version = documents.versionOf(file);
        let diagnostics = await diagnoseFirst(file, CancellationToken.None);
        if (!diagnostics) {
          // A newer edit gets its own first findings.
          diagnostics = await workOn(session, CancellationToken.None, () => diagnoseUnlessEdited(file, version));
          isWhole = diagnostics !== undefined;
          if (diagnostics) first.shown(file, diagnostics);
        }
        if (diagnostics && documents.isOpen(file)) sendOpen(file, diagnostics);
      }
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
    const file = documents.fileAt(textDocument.uri);
    const soon = client.refreshes.diagnostics ? await diagnoseFirst(file, token) : undefined;
    if (soon) void finishAndRefresh(file);
    const all = soon ?? (await diagnoseWhole(file, token));
    return { kind: DocumentDiagnosticReportKind.Full, items: inDocument(documents, textDocument.uri, all) };
  });

  return {
    opened(file) {
      if (closedFiles.forget(file) && (client.pullsDiagnostics || documents.cellsOf(file)))
        send(documents.uriOf(file), []);
      edited(file);
    },
    edited,
    closed(file, uri) {
      live.forget(file);
      standings.delete(file);
      first.forget(file);
      if (!client.pullsDiagnostics) for (const each of pushedCells.get(file) ?? [uri]) send(each, []);
      pushedCells.delete(file);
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
