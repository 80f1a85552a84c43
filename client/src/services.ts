import type * as vscode from "vscode";
import { Machine } from "./environment/machine";
import { showStatusBar } from "./environment/status-bar";
import { KernelPage } from "./harness/kernel-page";
import { createKernelViews, type KernelViews } from "./kernels/views";
import { LanguageServer } from "./language/server";
import { EnvironmentPage } from "./panel/environment-page";
import { RunPage } from "./panel/run-page";
import { Baselines } from "./run/baselines";
import { CurrentProgram } from "./run/current";
import { Problems } from "./run/problems";
import { Results } from "./run/results";
import { Runner } from "./run/runner";
import { ScriptLenses } from "./run/script-lenses";
import { showActivity, showTarget } from "./run/status";
import { Targets } from "./run/targets";
import { registerTasks } from "./run/tasks";
import { historyFolder, nodeSystem, openHistory } from "../../toolchain/api";

export interface Services extends KernelViews {
  readonly server: LanguageServer;
  readonly machine: Machine;
  readonly results: Results;
  readonly current: CurrentProgram;
  readonly baselines: Baselines;
  readonly runner: Runner;
  readonly runPage: RunPage;
  readonly kernelPage: KernelPage;
  readonly environmentPage: EnvironmentPage;
}

/** Makes the parts of the extension and joins them. */
export function createServices(context: vscode.ExtensionContext): Services {
  const root = context.extensionUri;
  const keep = <Part extends vscode.Disposable>(part: Part): Part => (context.subscriptions.push(part), part);

  const server = keep(new LanguageServer(context));
  const machine = keep(new Machine(context.environmentVariableCollection));
  const current = keep(new CurrentProgram(context.workspaceState));
  // History is only read and written, so it needs no trust.
  const results = keep(new Results(openHistory(historyFolder(nodeSystem())), current));
  const baselines = new Baselines(context.workspaceState, server);
  const targets = new Targets(context.workspaceState);
  const problems = keep(new Problems(results, context.extensionPath));
  const runner = keep(
    new Runner({ packageRoot: context.extensionPath, server, current, targets, baselines, results, problems }),
  );
  const environmentPage = keep(new EnvironmentPage(root));
  const runPage = keep(new RunPage(root, { runner, results, current, machine, baselines, server }));

  if (current.program) machine.wake();
  for (const source of [current, server, runPage.page]) keep(source.onDidChange(() => machine.wake()));
  keep(showStatusBar(machine));
  keep(showActivity(runner));
  keep(showTarget(current));
  keep(new ScriptLenses());
  keep(registerTasks({ runner, current }));
  keep(machine.onDidChange(() => server.useToolkitInclude(machine.inventory?.toolkit?.includeFolders[0])));
  // The user checks again after installing something, and the status bar should agree.
  keep(environmentPage.onDidChange(() => machine.refresh()));

  return {
    server,
    machine,
    results,
    current,
    baselines,
    runner,
    environmentPage,
    runPage,
    kernelPage: keep(new KernelPage(root, server, machine)),
    ...createKernelViews(context, server, results),
  };
}
