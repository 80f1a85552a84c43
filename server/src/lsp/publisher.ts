// Gets diagnostics to the client: those of open files as it prefers, and those of other files always pushed.
import * as l10n from "@vscode/l10n";
import {
  CancellationToken,
  DocumentDiagnosticReportKind,
  MessageType,
  ShowMessageNotification,
  type Diagnostic,
} from "vscode-languageserver";
import type { Steps } from "../workspace/slices";
import { diagnosticsByFile } from "./diagnostics";
import { fileOf } from "./documents";
import { NO_VERDICT, verdictOn, workOn, type Session } from "./session";

export interface Publisher {
  /** By file, what the last workspace check found. Call `pushClosed` after changing it. */
  readonly checked: Map<string, Diagnostic[]>;
  opened(file: string): void;
  edited(file: string): void;
  closed(file: string, uri: string): void;
  /** Brings every open file that something else has changed up to date; with `isForced`, every one. */
  review(isForced: boolean): Generator<void>;
  pushClosed(): void;
}

/** Long enough for the edits that are already on their way to arrive first. */
const PUSH_DELAY_MILLISECONDS = 1;
const HEADER_DELAY_MILLISECONDS = 200;

export function createPublisher(session: Session): Publisher {
  const { connection, client, documents, folders, live, workspace } = session;
  const checked = new Map<string, Diagnostic[]>();
  const timers = new Map<string, NodeJS.Timeout>();
  const beingPushed = new Set<string>();
  /** By closed file, the diagnostics that the client shows, as JSON. */
  const shown = new Map<string, string>();
  let headerTimer: NodeJS.Timeout | undefined;
  const announced = new Set<string>();

  function* diagnose(file: string): Steps<Diagnostic[]> {
    const verdict = yield* verdictOn(session, file);
    pushHeadersSoon();
    return diagnosticsByFile(session, verdict).get(file) ?? [];
  }

  function send(uri: string, diagnostics: Diagnostic[], version?: number): void {
    void connection.sendDiagnostics({ uri, version, diagnostics });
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

  /** Judging an open file also judges its headers. */
  function pushHeadersSoon(): void {
    clearTimeout(headerTimer);
    headerTimer = setTimeout(pushClosed, HEADER_DELAY_MILLISECONDS);
  }

  function edited(file: string): void {
    if (client.pullsDiagnostics) return;
    clearTimeout(timers.get(file));
    const push = (): void => void (timers.delete(file) && pushOpen(file));
    timers.set(file, setTimeout(push, PUSH_DELAY_MILLISECONDS));
  }

  function pushClosed(): void {
    const { problems } = workspace.projects;
    const wanted = new Map([
      ...diagnosticsByFile(session, live.verdictOnHeaders()),
      ...checked,
      ...diagnosticsByFile(session, { ...NO_VERDICT, problems }),
    ]);
    for (const file of new Set([...wanted.keys(), ...shown.keys()])) {
      if (documents.isOpen(file)) continue;
      const isOn = folders.settingsFor(file).isOn("check.enable");
      const diagnostics = (isOn ? wanted.get(file) : undefined) ?? [];
      const json = JSON.stringify(diagnostics);
      if (json !== (shown.get(file) ?? "[]")) send(documents.uriOf(file), diagnostics);
      if (diagnostics.length > 0) shown.set(file, json);
      else shown.delete(file);
    }
  }

  /** Not every editor lists the diagnostics of files that are not open. */
  function announceBadConfiguration(): void {
    const messages = [
      ...folders.complaints().map((complaint) => l10n.t("Warpwise settings: {0}", complaint)),
      ...workspace.projects.problems
        .filter(({ isRefusal }) => isRefusal)
        .map(({ file, message }) => `${file}: ${message}`),
    ];
    const message = messages.find((each) => !announced.has(each));
    if (message) void connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
    announced.clear();
    for (const each of messages) announced.add(each);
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
    checked,
    opened(file) {
      if (shown.delete(file) && client.pullsDiagnostics) send(documents.uriOf(file), []);
      edited(file);
    },
    edited,
    closed(file, uri) {
      live.forget(file);
      if (!client.pullsDiagnostics) send(uri, []);
    },
    *review(isForced) {
      let wasAnyStale = isForced;
      for (const file of documents.openFiles()) {
        if (isForced || live.isStale(file)) {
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
      pushClosed();
      announceBadConfiguration();
    },
    pushClosed,
  };
}
