// Checks the files that are not open, on a thread of its own so that typing is never kept waiting.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import type { CancellationToken } from "vscode-languageserver";
import { checkFiles, type Report } from "../workspace/check";
import { isHidden } from "../workspace/indexing";
import { filesSharing } from "../workspace/links";
import { isCudaFile, isWithin } from "../workspace/paths";
import { countBySeverity } from "../workspace/results";
import { runInSlices } from "../workspace/slices";
import { findTargets, type Targets } from "../workspace/targets";
import { createThreadRunner } from "../workspace/thread";
import { countKernels } from "../workspace/verdict";
import type { ClosedFiles } from "./closed-files";
import { diagnosticsByFile } from "./diagnostics";
import type { CheckWorkspaceParams, CheckWorkspaceResult } from "./messages";
import { showProgress } from "./progress";
import { admit, type Session } from "./session";

/** Once the workspace has been checked, these keep its findings true. */
export interface WorkspaceCheck {
  changedOnDisk(files: readonly string[]): void;
  reconfigured(): void;
}

export const CHECK_WORKSPACE_COMMAND = "warpwise.server.checkWorkspace";

const RECHECK_DELAY_MILLISECONDS = 500;
/** After a change to a header that everything includes, the rest keep their findings until the next full check. */
const MAX_RECHECKED_DEPENDENTS = 30;

export function serveWorkspaceCheck(session: Session, closedFiles: ClosedFiles): WorkspaceCheck {
  const { connection, documents, folders, workspace, bundle } = session;
  const { checked } = closedFiles;
  const outdated = new Set<string>();
  let hasChecked = false;
  let fullCheck: AbortController | undefined;
  let rechecks = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;

  async function run(
    targets: Targets,
    signal?: AbortSignal,
    onProgress?: (done: number, total: number) => void,
  ): Promise<Report> {
    const runner = createThreadRunner(workspace.sources, bundle);
    signal?.addEventListener("abort", () => runner.stop());
    return checkFiles(workspace, targets, { runners: [runner], detail: "findings", signal, onProgress }).finally(() =>
      runner.stop(),
    );
  }

  async function checkAll(
    params: CheckWorkspaceParams | null,
    token: CancellationToken,
  ): Promise<CheckWorkspaceResult> {
    await admit(session, token);
    fullCheck?.abort();
    const controller = (fullCheck = new AbortController());
    token.onCancellationRequested(() => controller.abort());
    const progress = await showProgress(connection, params?.workDoneToken, l10n.t("Checking CUDA files"), controller);
    try {
      const targets = await runInSlices(findTargets(folders.roots(), workspace.projects));
      const report = await run(targets, controller.signal, progress.update);
      if (!controller.signal.aborted) checked.clear();
      for (const [file, diagnostics] of diagnosticsByFile(session, report)) checked.set(file, diagnostics);
      hasChecked = true;
      closedFiles.push();
      return {
        files: report.checkedFiles.length,
        findings: countBySeverity(report.findings),
        kernels: countKernels(report),
        refused: report.problems
          .filter(({ isRefusal }) => isRefusal)
          .map(({ file, message }) => ({ uri: documents.uriOf(file), message })),
        wasCancelled: controller.signal.aborted,
      };
    } finally {
      progress.end();
    }
  }

  async function recheck(): Promise<void> {
    const files = [...outdated].filter(
      (file) => workspace.sources.exists(file) && !workspace.projects.isExcluded(file),
    );
    outdated.clear();
    if (files.length === 0) return;
    const found = diagnosticsByFile(session, await run({ files, problems: [] }));
    for (const file of files) checked.set(file, found.get(file) ?? []);
    closedFiles.push();
  }

  function recheckSoon(files: Iterable<string>): void {
    for (const file of files) outdated.add(file);
    clearTimeout(timer);
    const failed = (error: unknown): void => connection.console.error(String(error));
    timer = setTimeout(() => void (rechecks = rechecks.then(recheck).catch(failed)), RECHECK_DELAY_MILLISECONDS);
  }

  function dependentsOf(file: string): string[] {
    const { index } = workspace;
    const partners = index.get(file)?.scan.namesLaunched.flatMap((kernel) => filesSharing(index, file, kernel)) ?? [];
    const headers = [...index.closureOf(file)].filter((header) => checked.has(header));
    return [...partners, ...headers, ...index.includersOf(file)];
  }

  const isInWorkspace = (file: string): boolean => folders.roots().some((root) => isWithin(root, file));

  connection.onRequest("warpwise/checkWorkspace", checkAll);
  // The same for editors that can only run commands.
  connection.onExecuteCommand(({ command }, token) =>
    command === CHECK_WORKSPACE_COMMAND ? checkAll(null, token) : null,
  );

  return {
    changedOnDisk(files) {
      if (!hasChecked) return;
      const changed = files.filter(
        (file) => path.isAbsolute(file) && isInWorkspace(file) && !isHidden(workspace, file),
      );
      const sources = changed.filter((file) => isCudaFile(file) || checked.has(file));
      for (const file of checked.keys()) if (!workspace.sources.exists(file)) checked.delete(file);
      const dependents = [...new Set(changed.flatMap(dependentsOf))].slice(0, MAX_RECHECKED_DEPENDENTS);
      recheckSoon([...sources, ...dependents].filter((file) => !documents.isOpen(file)));
    },
    reconfigured() {
      for (const file of checked.keys())
        if (!isInWorkspace(file) || workspace.projects.isExcluded(file)) checked.delete(file);
      recheckSoon([...checked].flatMap(([file, diagnostics]) => (diagnostics.length > 0 ? [file] : [])));
    },
  };
}
