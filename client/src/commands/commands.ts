// Every command of package.json, each one line of wiring.
import * as vscode from "vscode";
import { requireCudaEditor, uriArgument } from "../editor/documents";
import { tellError } from "../editor/messages";
import { openManual } from "../editor/pages";
import { openSettings } from "../editor/settings";
import { selectGpu, selectToolkit } from "../environment/pickers";
import { checkWorkspace } from "../language/check-workspace";
import { showLocations } from "../language/locations";
import { openRule } from "../language/rule-pages";
import { debug } from "../run/debug";
import { askForExecutable, type Program } from "../run/program";
import { compareWith, exportReport, exportTrace, openReport, showEarlierRun } from "../run/reports";
import type { Services } from "../services";
import { newProject } from "../start/new-project";
import { openBugExample, openWalkthrough } from "../start/walkthrough";

type Commands = Readonly<Record<string, (...args: never[]) => unknown>>;

function runCommands({ runner, baselines }: Services): Commands {
  const program = (file: unknown): Program => runner.programFor(uriArgument(file));
  return {
    run: (file) => runner.run(program(file), "trace"),
    benchmark: (file) => runner.run(program(file), "benchmark"),
    checkRun: (file) => runner.run(program(file), "sanitize"),
    profile: (file) => runner.run(program(file), "profile"),
    runExecutable: async (file) => runner.run(await askForExecutable(uriArgument(file)), "trace"),
    stop: () => runner.stop(),
    build: (file) => runner.build(program(file)),
    rebuild: (file) => runner.build(program(file), { rebuild: true }),
    debug: (file) => debug(runner, program(file)),
    selectTarget: (file) => runner.selectTarget(program(file)),
    setCpuBaseline: (file) => baselines.ask(program(file)),
    openRunOptions: () => openSettings("warpwise.run"),
  };
}

function reportCommands({ results, problems, runPage: { page } }: Services): Commands {
  return {
    showRun: (preserveFocus) => page.show(preserveFocus === true),
    openRunInEditor: () => page.openInEditor(),
    openReport: (file) => openReport(results, problems, uriArgument(file)).then(() => page.show()),
    showHistory: () => showEarlierRun(results).then(() => page.show()),
    compare: () => compareWith(results).then(() => page.show()),
    exportReport: (file) => exportReport(results, uriArgument(file)),
    exportTrace: (file) => exportTrace(results, uriArgument(file)),
  };
}

function environmentCommands({ environmentPage, machine }: Services): Commands {
  return {
    showEnvironment: () => environmentPage.page.show(),
    openEnvironmentInEditor: () => environmentPage.page.openInEditor(),
    checkEnvironment: () => environmentPage.showCheck(false),
    smokeTest: () => environmentPage.showCheck(true),
    copyEnvironmentReport: () => environmentPage.copyReport(),
    selectGpu: () => selectGpu(machine),
    selectToolkit: () => selectToolkit(machine),
  };
}

function editorCommands(
  { server, warpPage, listings }: Services,
  { extensionUri: root, extension }: vscode.ExtensionContext,
): Commands {
  return {
    showWarpView: () => warpPage.show(),
    openWarpInEditor: () => warpPage.openBesideSource(),
    showOccupancy: (file, position) => warpPage.showOccupancy(uriArgument(file), position),
    showPtx: () => listings.show(requireCudaEditor(), "ptx"),
    showSass: () => listings.show(requireCudaEditor(), "sass"),
    showLocations,
    checkWorkspace: () => checkWorkspace(server),
    restartServer: () => server.restart(),
    openRule: (rule) => openRule(root, rule),
    newProject: () => newProject(root),
    openBugExample: () => openBugExample(root),
    openManual: () => openManual(root),
    openWalkthrough: () => openWalkthrough(extension.id),
  };
}

export function registerCommands(context: vscode.ExtensionContext, services: Services): void {
  const commands = {
    ...runCommands(services),
    ...reportCommands(services),
    ...environmentCommands(services),
    ...editorCommands(services, context),
  };
  for (const [name, perform] of Object.entries(commands)) {
    // What a command returns is sent to the window, and a report can be megabytes: return nothing.
    const command = async (...args: never[]): Promise<void> => {
      try {
        await perform(...args);
      } catch (error) {
        if (!(error instanceof vscode.CancellationError)) tellError(error);
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`warpwise.${name}`, command));
  }
}
