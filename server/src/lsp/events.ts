// Turns what happens in the editor and on disk into background work and fresh diagnostics.
import path from "node:path";
import {
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  WatchKind,
  type FileEvent,
} from "vscode-languageserver";
import { isPythonFile } from "../source/embedding";
import { createBackground, type Task } from "../workspace/background";
import { callersOf } from "../workspace/callers";
import { CONFIGURATION_FILE } from "../workspace/configuration";
import { isCandidate } from "../workspace/file-kinds";
import { indexChange, indexFolder, indexOpened, isHidden, resolveAllAgain } from "../workspace/indexing";
import { filesSharing } from "../workspace/links";
import { isCudaFile, isHeader, statOf } from "../workspace/paths";
import { DATABASE_FILE } from "../workspace/projects";
import { fileOf, type DocumentListener } from "./documents";
import type { Publisher } from "./publisher";
import type { Session } from "./session";
import { recordOf } from "./settings";
import type { WorkspaceCheck } from "./workspace-check";

/** Spent on the index when a file opens, so that its first diagnostics mostly know of its launches already. */
const HEAD_START_MILLISECONDS = 80;
/** After this, a client that has not told its settings is served with the defaults until it does. */
const SETTINGS_WAIT_MILLISECONDS = 2000;

const WATCHERS = [
  { globPattern: "**/*.{cu,cuh,h,hh,hpp,hxx,inl,inc,c,cc,cpp,cxx,CU,CUH,H,py,ipynb}", kind: WatchKind.Change },
  { globPattern: `**/{${CONFIGURATION_FILE},${DATABASE_FILE}}`, kind: WatchKind.Change },
  // A folder that is moved or deleted is reported once, under its own name.
  { globPattern: "**/*", kind: WatchKind.Create | WatchKind.Delete },
];

export function followEvents(session: Session, publisher: Publisher, check: WorkspaceCheck): DocumentListener {
  const { connection, client, documents, folders, workspace } = session;
  let pendingReview: "none" | "stale" | "all" = "none";
  let isCheckOutdated = false;
  const background = createBackground(reviewIfDue, (error) => connection.console.error(String(error)));

  function schedule(key: string, task: Task, isUrgent = false): void {
    if (pendingReview === "none") pendingReview = "stale";
    background.enqueue(key, task, isUrgent);
  }

  function reviewIfDue(): void {
    if (pendingReview !== "none")
      background.enqueue(`review ${pendingReview}`, publisher.review(pendingReview === "all"), true);
    pendingReview = "none";
    if (isCheckOutdated) check.follow();
    isCheckOutdated = false;
  }

  function reconfigure(): void {
    workspace.configure(folders.projectOptions());
    schedule("resolve", resolveAllAgain(workspace));
    for (const root of folders.roots()) schedule(`folder ${root}`, indexFolder(workspace, root));
    if (documents.openFiles().length > 0) pendingReview = "all";
    isCheckOutdated = true;
  }

  function loadSettings(pushed?: unknown): void {
    const loaded = folders.loadSettings(pushed).then(reconfigure);
    const patience = new Promise<void>((resolve) => setTimeout(resolve, SETTINGS_WAIT_MILLISECONDS).unref());
    session.configured = Promise.race([loaded, patience]);
  }

  /** Not every client watches files, and none watches above its folders. */
  function reconfigureIfChanged(): void {
    if (!workspace.projects.isCurrent()) reconfigure();
  }

  /** What is gone may have been a folder of sources. */
  function mayBeSource(file: string): boolean {
    if (workspace.index.get(file)) return true;
    return (
      !isHidden(workspace, file) &&
      (isCandidate(workspace.projects, file) || isHeader(file) || isPythonFile(file) || !statOf(file)?.isFile())
    );
  }

  /** Whether an edit to it can change what is said of another file. */
  function reachesOthers(file: string): boolean {
    const { index } = workspace;
    const launched = index.get(file)?.scan.namesLaunched ?? [];
    const definesKernels = (other: string): boolean => other !== file && !!index.get(other)?.scan.kernelsDefined.length;
    return (
      index.includersOf(file).size > 0 ||
      [...index.closureOf(file)].some(definesKernels) ||
      index.files().some((other) => definesKernels(other) && callersOf(index, other).includes(file)) ||
      launched.some((kernel) => filesSharing(index, file, kernel).length > 0)
    );
  }

  function changedOnDisk(events: readonly FileEvent[]): void {
    reconfigureIfChanged();
    const files = events.map(({ uri }) => fileOf(uri)).filter((file) => path.isAbsolute(file));
    isCheckOutdated ||= files.some(mayBeSource);
    for (const file of files) schedule(`change ${file}`, indexChange(workspace, file));
    const mayMoveHeaders = ({ uri, type }: FileEvent): boolean =>
      type !== FileChangeType.Changed && (isHeader(uri) || isCudaFile(uri) || !!statOf(fileOf(uri))?.isDirectory());
    if (events.some(mayMoveHeaders)) schedule("resolve", resolveAllAgain(workspace));
  }

  connection.onInitialized(() => {
    loadSettings();
    void Promise.allSettled([
      client.watchesFiles && connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: WATCHERS }),
      client.registersConfiguration &&
        connection.client.register(DidChangeConfigurationNotification.type, { section: "warpwise" }),
    ]);
    if (!client.changesFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders((event) => {
      folders.change(event);
      loadSettings();
    });
  });
  connection.onDidChangeConfiguration(({ settings }) => loadSettings(recordOf(settings).warpwise));
  connection.onDidChangeWatchedFiles(({ changes }) => changedOnDisk(changes));

  const isIndexed = (file: string): boolean =>
    path.isAbsolute(file) && (!documents.lacksCuda(file) || workspace.index.get(file) !== undefined);
  const reindex = (file: string, isWanted: boolean): Task => (isWanted ? workspace.index.refresh(file) : [].values());
  return {
    opened(file) {
      void session.configured.then(() => {
        reconfigureIfChanged();
        if (!isIndexed(file)) return;
        schedule(`open ${file}`, indexOpened(workspace, file), true);
        schedule(`beside ${path.dirname(file)}`, indexFolder(workspace, path.dirname(file), true));
        background.hurry(HEAD_START_MILLISECONDS);
      });
      publisher.opened(file);
    },
    edited(file) {
      background.yieldToUser();
      isCheckOutdated ||= reachesOthers(file);
      schedule(`edit ${file}`, reindex(file, isIndexed(file)), true);
      // A long first indexing must not hold back the files that depend on this one.
      background.enqueue("review stale", publisher.review(false), true);
      publisher.edited(file);
    },
    saved: (file) => changedOnDisk([{ uri: documents.uriOf(file), type: FileChangeType.Changed }]),
    closed(file, uri) {
      publisher.closed(file, uri);
      schedule(`edit ${file}`, reindex(file, workspace.index.get(file) !== undefined), true);
      isCheckOutdated = true;
    },
  };
}
