// The tasks of type "warpwise", for tasks.json and preLaunchTask.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../editor/messages";
import { baseFolder } from "../editor/settings";
import { LogTerminal } from "../terminal/log";
import { hasSucceeded } from "../../../toolchain/api";
import type { CurrentProgram } from "./current";
import type { Wishes } from "./job";
import type { Runner } from "./runner";
import { endingOf } from "./running";

interface Doers {
  readonly runner: Runner;
  readonly current: CurrentProgram;
}

interface Definition extends vscode.TaskDefinition, Pick<Wishes, "profile" | "target" | "output" | "args"> {
  readonly action: "build" | "run" | "runOnCpu";
  readonly file?: string;
}

async function perform(
  { runner, current }: Doers,
  definition: Definition,
  folder: string,
  terminal: LogTerminal,
): Promise<boolean> {
  const { action, file, output, profile, target, args } = definition;
  const program = current.require(file ? vscode.Uri.file(path.resolve(folder, file)) : undefined);
  const wishes = { profile, target, args, terminal, output: output && path.resolve(folder, output) };
  if (action === "build") return (await runner.build(program, wishes)) !== undefined;
  const report = await runner.run(program, action === "runOnCpu" ? "emulate" : "trace", wishes);
  if (!report) return false;
  const { text, exitCode } = endingOf(report);
  if (text) terminal.say(text);
  return action === "runOnCpu" ? exitCode === 0 : hasSucceeded(report.outcome);
}

function createTask(doers: Doers, definition: Definition, name: string, scope: vscode.Task["scope"]): vscode.Task {
  const execution = new vscode.CustomExecution((resolved) => {
    const terminal = new LogTerminal();
    const folder = typeof scope === "object" ? scope.uri.fsPath : baseFolder(undefined);
    void perform(doers, resolved as Definition, folder, terminal)
      .catch((error) => terminal.say(messageOf(error), "bold"))
      .then((isDone) => terminal.end(isDone ? 0 : 1));
    return Promise.resolve(terminal);
  });
  const task = new vscode.Task(definition, scope ?? vscode.TaskScope.Workspace, name, "Warpwise", execution, []);
  if (definition.action === "build") task.group = vscode.TaskGroup.Build;
  return task;
}

export function registerTasks(doers: Doers): vscode.Disposable {
  const offer = (name: string, fields: Pick<Definition, "action" | "profile">): vscode.Task =>
    createTask(doers, { type: "warpwise", ...fields }, name, undefined);
  return vscode.tasks.registerTaskProvider("warpwise", {
    provideTasks: () => [
      offer(l10n.t("Build the active file"), { action: "build" }),
      offer(l10n.t("Build the active file for debugging"), { action: "build", profile: "debug" }),
      offer(l10n.t("Run the active file"), { action: "run" }),
      offer(l10n.t("Run the active file on the CPU"), { action: "runOnCpu" }),
    ],
    resolveTask: (task) => createTask(doers, task.definition as Definition, task.name, task.scope),
  });
}
