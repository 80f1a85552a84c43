// The tasks of type "warpwise", for tasks.json and preLaunchTask.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../editor/messages";
import { baseFolder } from "../editor/settings";
import { LogTerminal } from "../terminal/log";
import { hasSucceeded } from "../../../toolchain/api";
import type { Wishes } from "./job";
import type { Runner } from "./runner";

interface Definition extends vscode.TaskDefinition, Pick<Wishes, "profile" | "target" | "output" | "args"> {
  readonly action: "build" | "run";
  readonly file?: string;
}

async function perform(
  runner: Runner,
  definition: Definition,
  folder: string,
  terminal: LogTerminal,
): Promise<boolean> {
  const { action, file, output, profile, target, args } = definition;
  const program = runner.programFor(file ? vscode.Uri.file(path.resolve(folder, file)) : undefined);
  // The task lasts until the program has ended, so the program gets a terminal of its own.
  const log = { terminal, handOver: () => Promise.resolve() };
  const wishes = { profile, target, args, log, output: output && path.resolve(folder, output) };
  if (action === "build") return (await runner.build(program, wishes)) !== undefined;
  const report = await runner.run(program, "trace", wishes);
  return report !== undefined && hasSucceeded(report.outcome);
}

function createTask(runner: Runner, definition: Definition, name: string, scope: vscode.Task["scope"]): vscode.Task {
  const execution = new vscode.CustomExecution((resolved) => {
    const terminal = new LogTerminal();
    const folder = typeof scope === "object" ? scope.uri.fsPath : baseFolder(undefined);
    void perform(runner, resolved as Definition, folder, terminal)
      .catch((error) => terminal.say(messageOf(error), "bold"))
      .then((isDone) => terminal.end(isDone ? 0 : 1));
    return Promise.resolve(terminal);
  });
  const task = new vscode.Task(definition, scope ?? vscode.TaskScope.Workspace, name, "Warpwise", execution, []);
  if (definition.action === "build") task.group = vscode.TaskGroup.Build;
  return task;
}

export function registerTasks(runner: Runner): vscode.Disposable {
  const offer = (name: string, fields: Pick<Definition, "action" | "profile">): vscode.Task =>
    createTask(runner, { type: "warpwise", ...fields }, name, undefined);
  return vscode.tasks.registerTaskProvider("warpwise", {
    provideTasks: () => [
      offer(l10n.t("Build the active file"), { action: "build" }),
      offer(l10n.t("Build the active file for debugging"), { action: "build", profile: "debug" }),
      offer(l10n.t("Run the active file"), { action: "run" }),
    ],
    resolveTask: (task) => createTask(runner, task.definition as Definition, task.name, task.scope),
  });
}
