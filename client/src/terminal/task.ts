// A task is VS Code's way to give a process a real terminal that stays open after it has ended.
import * as vscode from "vscode";

export interface ShownTask {
  readonly name: string;
  readonly execution: vscode.ProcessExecution | vscode.CustomExecution;
  /** A build starts on a clean screen; the program goes on below it, and takes the keyboard. */
  readonly part: "build" | "program";
  readonly onProcess?: (pid: number) => void;
}

/** Resolves when the task has ended, with its process's exit code if it had one. */
export async function showTask({ name, execution, part, onProcess }: ShownTask): Promise<number | undefined> {
  const action = part === "build" ? "build" : "run";
  const definition = { type: "warpwise", action, file: name };
  const task = new vscode.Task(definition, vscode.TaskScope.Workspace, name, "Warpwise", execution, []);
  task.presentationOptions = {
    panel: vscode.TaskPanelKind.Shared,
    clear: part === "build",
    focus: part === "program",
    echo: false,
    showReuseMessage: false,
  };
  const isOurs = ({ execution: { task: other } }: vscode.TaskEndEvent): boolean =>
    other.name === name && other.definition.type === "warpwise" && other.definition.action === action;

  const listeners: vscode.Disposable[] = [];
  try {
    return await new Promise((resolve, reject) => {
      let exitCode: number | undefined;
      listeners.push(
        vscode.tasks.onDidStartTaskProcess((event) => isOurs(event) && onProcess?.(event.processId)),
        vscode.tasks.onDidEndTaskProcess((event) => isOurs(event) && (exitCode = event.exitCode)),
        vscode.tasks.onDidEndTask((event) => isOurs(event) && resolve(exitCode)),
      );
      vscode.tasks.executeTask(task).then(undefined, reject);
    });
  } finally {
    vscode.Disposable.from(...listeners).dispose();
  }
}
