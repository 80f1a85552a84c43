// A task is VS Code's way to give a process a real terminal that stays open after it has ended.
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";

export interface ShownTask {
  readonly name: string;
  readonly execution: vscode.ProcessExecution | vscode.CustomExecution;
  /** A build starts on a clean screen; the program goes on below it, and takes the keyboard; then comes its ending. */
  readonly part: "build" | "program" | "ending";
  readonly onProcess?: (pid: number) => void;
  /** The user has closed the terminal, and does not want it back. */
  readonly closesItself?: boolean;
}

const POLL_MS = 20;
const leaving = new AbortController();
let tasksShown = 0;

/** The window is being closed or reloaded, and will send no more word of its tasks. */
export function leaveWindow(): void {
  leaving.abort();
}

async function untilGone(pid: number | undefined): Promise<void> {
  try {
    while (pid && process.kill(pid, 0)) await sleep(POLL_MS);
  } catch {
    // There is no such process.
  }
}

/** Resolves when a task of this part and name has ended, with its process's exit code if it had one. */
export function endOfTask(
  { name, part, onProcess }: Pick<ShownTask, "name" | "part" | "onProcess">,
  start?: () => Thenable<unknown>,
): Promise<number | undefined> {
  if (leaving.signal.aborted) return Promise.resolve(undefined);
  const isOurs = ({ execution: { task } }: vscode.TaskEndEvent): boolean =>
    task.name === name && task.definition.type === "warpwise" && task.definition.action === actionOf(part);
  const ended = new AbortController();
  const listeners: vscode.Disposable[] = [{ dispose: () => ended.abort() }];
  return new Promise<number | undefined>((resolve, reject) => {
    let pid: number | undefined;
    let exitCode: number | undefined;
    listeners.push(
      vscode.tasks.onDidStartTaskProcess((event) => isOurs(event) && onProcess?.((pid = event.processId))),
      vscode.tasks.onDidEndTaskProcess((event) => isOurs(event) && (exitCode = event.exitCode)),
      vscode.tasks.onDidEndTask((event) => isOurs(event) && resolve(exitCode)),
    );
    const leave = (): void => void untilGone(pid).then(() => resolve(undefined));
    leaving.signal.addEventListener("abort", leave, { signal: ended.signal });
    start?.().then(undefined, reject);
  }).finally(() => void vscode.Disposable.from(...listeners).dispose());
}

/** No action of tasks.json: VS Code would take the user's task and ours for one, and not start ours. */
function actionOf(part: ShownTask["part"]): string {
  return `show-${part}`;
}

export function showTask(shown: ShownTask): Promise<number | undefined> {
  const { name, execution, part, closesItself } = shown;
  // VS Code sends a task that it knows back to its old terminal, and a new one to the terminal that was freed last.
  const definition = { type: "warpwise", action: actionOf(part), file: name, target: String(++tasksShown) };
  const task = new vscode.Task(definition, vscode.TaskScope.Workspace, name, "Warpwise", execution, []);
  task.presentationOptions = {
    panel: vscode.TaskPanelKind.Shared,
    reveal: part === "ending" ? vscode.TaskRevealKind.Never : vscode.TaskRevealKind.Always,
    clear: part === "build",
    focus: part === "program",
    close: closesItself,
    echo: false,
    showReuseMessage: false,
  };
  return endOfTask(shown, () => vscode.tasks.executeTask(task));
}
