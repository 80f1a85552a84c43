import type * as vscode from "vscode";
import { Machine } from "./environment/machine";
import { showStatusBar } from "./environment/status-bar";
import { KernelLenses } from "./kernels/lenses";
import { Listings } from "./kernels/listings";
import { Resources } from "./kernels/resources";
import { LanguageServer } from "./language/server";
import { EnvironmentPage } from "./panel/environment-page";
import { RunPage } from "./panel/run-page";
import { WarpPage } from "./panel/warp-page";
import { Baselines } from "./run/baselines";
import { Problems } from "./run/problems";
import { Results } from "./run/results";
import { Runner } from "./run/runner";
import { showActivity } from "./run/status";
import { Targets } from "./run/targets";
import { registerTasks } from "./run/tasks";
import { historyFolder, nodeSystem, openHistory } from "../../toolchain/api";

export interface Services {
  readonly server: LanguageServer;
  readonly machine: Machine;
  readonly results: Results;
  readonly problems: Problems;
  readonly baselines: Baselines;
  readonly runner: Runner;
  readonly listings: Listings;
  readonly runPage: RunPage;
  readonly environmentPage: EnvironmentPage;
  readonly warpPage: WarpPage;
}

/** Makes the parts of the extension and joins them. */
export function createServices(context: vscode.ExtensionContext): Services {
  const root = context.extensionUri;
  const keep = <Part extends vscode.Disposable>(part: Part): Part => (context.subscriptions.push(part), part);

  const server = keep(new LanguageServer(context));
  const machine = keep(new Machine(context.environmentVariableCollection));
  // History is only read and written, so it needs no trust.
  const results = keep(new Results(openHistory(historyFolder(nodeSystem()))));
  const baselines = new Baselines(context.workspaceState, server);
  const targets = new Targets(context.workspaceState);
  const problems = keep(new Problems());
  const runner = keep(
    new Runner({ packageRoot: context.extensionPath, server, targets, baselines, results, problems }),
  );
  const resources = keep(new Resources(server));
  const environmentPage = keep(new EnvironmentPage(root));

  keep(new KernelLenses(server, results, resources));
  keep(showStatusBar(machine));
  keep(showActivity(runner));
  keep(registerTasks(runner));
  keep(machine.onDidChange(() => server.useToolkitInclude(machine.inventory?.toolkit?.includeFolders[0])));
  // The user checks again after installing something, and the status bar should agree.
  keep(environmentPage.onDidChange(() => machine.refresh()));

  return {
    server,
    machine,
    results,
    problems,
    baselines,
    runner,
    environmentPage,
    listings: keep(new Listings(server)),
    runPage: keep(new RunPage(root, runner, results, server)),
    warpPage: keep(new WarpPage(root, server, resources)),
  };
}
