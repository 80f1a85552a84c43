// Checks the files that are not open, on a thread of its own so that typing is never kept waiting.
import * as l10n from "@vscode/l10n";
import type { CancellationToken } from "vscode-languageserver";
import { checkFiles, type Report } from "../workspace/check";
import { createKeptResults } from "../workspace/kept-results";
import { countBySeverity } from "../workspace/results";
import { runInSlices } from "../workspace/slices";
import { findTargets } from "../workspace/targets";
import { createThreadRunner } from "../workspace/thread";
import { countKernels } from "../workspace/verdict";
import type { ClosedFiles } from "./closed-files";
import { diagnosticsByFile } from "./diagnostics";
import type { CheckWorkspaceParams, CheckWorkspaceResult } from "./messages";
import { showProgress } from "./progress";
import { admit, type Session } from "./session";

export interface WorkspaceCheck {
  checkAll(params: CheckWorkspaceParams | null, token: CancellationToken): Promise<CheckWorkspaceResult>;
  /** Once the workspace has been checked, makes its findings true again. Call it when the index is up to date. */
  follow(): void;
}

const FOLLOW_DELAY_MILLISECONDS = 500;

export function serveWorkspaceCheck(session: Session, closedFiles: ClosedFiles): WorkspaceCheck {
  const { connection, client, documents, folders, workspace, bundle } = session;
  const kept = createKeptResults(workspace);
  /** The files whose findings are kept true. A check that was cancelled is not finished behind the user's back. */
  let followed: "all" | ReadonlySet<string> | undefined = client.hasCheckedWorkspace ? "all" : undefined;
  let asked: AbortController | undefined;
  let following: AbortController | undefined;
  let isFollowingDue = false;
  let timer: NodeJS.Timeout | undefined;

  async function run(
    isWanted: (file: string) => boolean,
    signal: AbortSignal,
    onProgress?: (done: number, total: number) => void,
  ): Promise<Report> {
    const found = await runInSlices(findTargets(folders.roots(), workspace.projects));
    const targets = { ...found, files: found.files.filter(isWanted) };
    const runner = kept.runnerOver(() => createThreadRunner(workspace.sources, bundle));
    signal.addEventListener("abort", () => runner.stop());
    return checkFiles(workspace, targets, { runners: [runner], detail: "findings", signal, onProgress }).finally(() =>
      runner.stop(),
    );
  }

  async function checkAgain(files: "all" | ReadonlySet<string>): Promise<void> {
    const { signal } = (following = new AbortController());
    const report = await run((file) => files === "all" || files.has(file), signal);
    if (!signal.aborted) closedFiles.showChecked(diagnosticsByFile(session, report));
  }

  function stopFollowing(): void {
    clearTimeout(timer);
    following?.abort();
  }

  function follow(): void {
    stopFollowing();
    isFollowingDue = asked !== undefined;
    const files = followed;
    if (files && !asked) timer = setTimeout(() => void checkAgain(files), FOLLOW_DELAY_MILLISECONDS);
  }

  const checkAll: WorkspaceCheck["checkAll"] = async (params, token) => {
    await admit(session, token);
    stopFollowing();
    asked?.abort();
    const controller = (asked = new AbortController());
    token.onCancellationRequested(() => controller.abort());
    const progress = await showProgress(connection, params?.workDoneToken, l10n.t("Checking CUDA files"), controller);
    try {
      kept.clear();
      const report = await run(() => true, controller.signal, progress.update);
      const wasCancelled = controller.signal.aborted;
      if (asked === controller) {
        followed = wasCancelled ? new Set(report.checkedFiles) : "all";
        closedFiles.showChecked(diagnosticsByFile(session, report));
      }
      return {
        files: report.checkedFiles.length,
        findings: countBySeverity(report.findings),
        kernels: countKernels(report),
        unchecked: report.problems.filter(({ unchecked, isRefusal }) => unchecked && !isRefusal).length,
        refused: report.problems
          .filter(({ isRefusal }) => isRefusal)
          .map(({ file, message }) => ({ uri: documents.uriOf(file), message })),
        wasCancelled,
      };
    } finally {
      progress.end();
      if (asked === controller) asked = undefined;
      if (isFollowingDue) follow();
    }
  };

  connection.onRequest("warpwise/checkWorkspace", checkAll);
  return { checkAll, follow };
}
