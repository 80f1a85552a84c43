// What every handler shares.
import { setImmediate } from "node:timers/promises";
import { LSPErrorCodes, ResponseError, type CancellationToken, type Connection } from "vscode-languageserver";
import { isPythonFile } from "../source/embedding";
import type { Bundle } from "../workspace/bundle";
import type { Engine } from "../workspace/engine";
import type { LiveAnalysis } from "../workspace/live";
import { isCudaFile } from "../workspace/paths";
import { runFor, runToEnd, type Steps } from "../workspace/slices";
import { uncheckedInEditor } from "../workspace/unchecked";
import { NO_VERDICT, type Verdict } from "../workspace/verdict";
import type { Workspace } from "../workspace/workspace";
import type { Client } from "./client";
import type { Documents } from "./documents";
import type { Folders } from "./folders";

export interface Session {
  readonly connection: Connection;
  readonly client: Client;
  readonly bundle: Bundle;
  readonly documents: Documents;
  readonly folders: Folders;
  readonly workspace: Workspace;
  readonly engine: Engine;
  readonly live: LiveAnalysis;
  /** Settles once the settings are known. */
  configured: Promise<void>;
}

/** Most edits take less, and so are answered in one piece. */
const SLICE_MILLISECONDS = 25;

/** Waits for the settings and the grammars, and spares the work on a request that the client has given up meanwhile. */
export async function admit(session: Session, token: CancellationToken): Promise<void> {
  const { documents, live } = session;
  await session.configured;
  for (const file of documents.openFiles())
    if (isPythonFile(file) && !documents.lacksCuda(file)) await live.prepare(file);
  if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, "cancelled");
}

/**
 * Does a request's work, and looks at the editor's messages between slices. It stops if the request is cancelled, and
 * starts over if a text has changed; the analyser keeps what it has finished.
 */
export async function workOn<Result>(
  session: Session,
  token: CancellationToken,
  start: () => Steps<Result>,
): Promise<Result> {
  const { sources } = session.workspace;
  await admit(session, token);
  let steps = start();
  const first = runFor(SLICE_MILLISECONDS, steps);
  if (first.done) return first.value;
  do {
    const editCount = sources.editCount();
    await setImmediate();
    await admit(session, token);
    if (sources.editCount() !== editCount) steps = start();
  } while (!runFor(SLICE_MILLISECONDS, steps).done);
  // The index, the settings or a header may have changed meanwhile. If none has, this finds everything done.
  return runToEnd(start());
}

/** Plain C++ is judged only as a part of a CUDA file that includes it. */
export function isJudged({ folders, documents, workspace }: Session, file: string): boolean {
  if (!folders.settingsFor(file).isOn("check.enable")) return false;
  if (!documents.lacksCuda(file) || workspace.projects.isDeclaredCuda(file)) return true;
  return [...workspace.index.includersOf(file)].some(isCudaFile);
}

export function* verdictOn(session: Session, file: string): Steps<Verdict> {
  const { live, documents } = session;
  const verdict = isJudged(session, file) ? yield* live.verdictOn(file) : undefined;
  if (!verdict || !documents.isOpen(file)) live.forget(file);
  if (!verdict) return NO_VERDICT;
  return { ...verdict, problems: [...verdict.problems, ...uncheckedInEditor(session.workspace, file)] };
}

export function isBesideCppTools({ folders, client }: Session, file: string): boolean {
  return folders.settingsFor(file).besideCppTools ?? client.hasCppServer ?? false;
}
