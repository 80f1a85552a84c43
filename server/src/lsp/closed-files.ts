// The diagnostics of files that are not open: headers, configurations, and what a workspace check found. Always pushed.
import type { Diagnostic } from "vscode-languageserver";
import { NO_VERDICT } from "../workspace/verdict";
import { diagnosticsByFile } from "./diagnostics";
import type { Session } from "./session";

export interface ClosedFiles {
  /** By file, what a workspace check found, in place of what the one before it did. */
  showChecked(found: ReadonlyMap<string, Diagnostic[]>): void;
  /** Sends only what has changed. */
  push(): void;
  /** Once the typing pauses. */
  pushSoon(): void;
  /** For a file that is opened. Returns whether the client shows any of its diagnostics. */
  forget(file: string): boolean;
}

const PAUSE_MILLISECONDS = 200;

export function createClosedFiles(session: Session): ClosedFiles {
  const { connection, documents, folders, live, workspace } = session;
  let checked: ReadonlyMap<string, Diagnostic[]> = new Map();
  /** By file, the diagnostics that the client shows, as JSON. */
  const shown = new Map<string, string>();
  let timer: NodeJS.Timeout | undefined;

  function push(): void {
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
      if (json !== (shown.get(file) ?? "[]"))
        void connection.sendDiagnostics({ uri: documents.uriOf(file), diagnostics });
      if (diagnostics.length > 0) shown.set(file, json);
      else shown.delete(file);
    }
  }

  return {
    showChecked(found) {
      checked = found;
      push();
    },
    push,
    pushSoon() {
      clearTimeout(timer);
      timer = setTimeout(push, PAUSE_MILLISECONDS);
    },
    forget: (file) => shown.delete(file),
  };
}
