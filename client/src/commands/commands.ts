// Every command of package.json, each one line of wiring.
import * as vscode from "vscode";
import { uriArgument } from "../editor/documents";
import { tellError } from "../editor/messages";
import { openManual } from "../editor/pages";
import { openSettings } from "../editor/settings";
import { selectGpu, selectToolkit } from "../environment/pickers";
import { checkWorkspace } from "../language/check-workspace";
import { showLocations } from "../language/locations";
import { openRule } from "../language/rule-pages";
import { debug } from "../run/debug";
import { askForExecutable, requireScript, type Program } from "../run/program";
import { compareWith, exportShown, openReport, showEarlierRun } from "../run/reports";
import type { Services } from "../services";
import { newProject } from "../start/new-project";
import { columnSparingWalkthrough, openBugExample, openWalkthrough } from "../start/walkthrough";

type Commands = Readonly<Record<string, (...args: never[]) => unknown>>;

function runCommands({ runner, current, baselines }: Services): Commands {
  const program = (file: unknown): Program => current.require(uriArgument(file));
  return {
    run: (file) => runner.run(program(file), "trace", { mayUseCpu: true }),
    runOnCpu: (file) => runner.run(program(file), "emulate"),
    benchmark: (file) => runner.run(program(file), "benchmark"),
    checkRun: (file) => runner.run(program(file), "sanitize"),
    profile: (file) => runner.run(program(file), "profile"),
    runScript: (file) => runner.run(requireScript(uriArgument(file)), "trace"),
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

function kernelCommands({ kernelPage }: Services): Commands {
  return {
    runKernel: (...args) => kernelPage.start("run", args),
    tuneKernel: (...args) => kernelPage.start("tune", args),
    openKernelInEditor: () => kernelPage.page.openInEditor(),
  };
}

function reportCommands({ results, kernelPage, runPage: { page } }: Services): Commands {
  return {
    showRun: (preserveFocus) => page.show(preserveFocus === true),
    openRunInEditor: () => page.openInEditor(),
    openReport: (file) => openReport(results, page, kernelPage, uriArgument(file)),
    closeReport: () => results.close(),
    showHistory: () => showEarlierRun(results).then(() => page.show()),
    compare: (file) => compareWith(results, uriArgument(file)).then(() => page.show()),
    exportReport: (file) => exportShown(results, "report", uriArgument(file)),
    exportTrace: (file) => exportShown(results, "chrome-trace", uriArgument(file)),
  };
}

function environmentCommands({ environmentPage, machine }: Services): Commands {
  return {
    showEnvironment: () => environmentPage.page.show(),
    openEnvironmentInEditor: () => environmentPage.page.openInEditor(columnSparingWalkthrough()),
    checkEnvironment: () => environmentPage.showCheck(false),
    smokeTest: () => environmentPage.showCheck(true),
    copyEnvironmentReport: () => environmentPage.copyReport(),
    selectGpu: () => selectGpu(machine),
    selectToolkit: () => selectToolkit(machine),
  };
}

function editorCommands(
  { server, machine, warpPage, listings }: Services,
  { extensionUri: root, extension }: vscode.ExtensionContext,
): Commands {
  return {
    showWarpView: () => warpPage.show(),
    openWarpInEditor: () => warpPage.openBesideSource(),
    showOccupancy: (file, position) => warpPage.showOccupancy(uriArgument(file), position),
    showPtx: () => listings.open("ptx"),
    showSass: () => listings.open("sass"),
    showLocations,
    checkWorkspace: () => checkWorkspace(server),
    restartServer: () => server.restart(),
    openRule: (rule) => openRule(root, rule),
    newProject: () => newProject(root),
    openBugExample: () => openBugExample(root),
    openManual: () => openManual(root),
    openWalkthrough: () => (machine.wake(), openWalkthrough(extension.id)),
  };
}

export function registerCommands(context: vscode.ExtensionContext, services: Services): void {
  const commands = {
    ...runCommands(services),
    ...kernelCommands(services),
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
        tellError(error);
      }
    };
    context.subscriptions.push(vscode.commands.registerCommand(`warpwise.${name}`, command));
  }
}
