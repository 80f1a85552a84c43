// Warpwise builds for debugging; NVIDIA's extension debugs.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { commandStep, Refusal } from "../editor/messages";
import { runSettings } from "../editor/settings";
import { trustedSystem } from "../editor/trust";
import { quote, type BuiltProgram, type System } from "../../../toolchain/api";
import { nameOf, type Program } from "./program";
import type { Runner } from "./runner";

const NSIGHT = "nvidia.nsight-vscode-edition";

function launchConfiguration(system: System, program: Program, built: BuiltProgram): vscode.DebugConfiguration {
  const { args = [], env, cwd = path.dirname(program.file.fsPath) } = runSettings(program.file);
  // gdb reads a command to the end of its line, so a value cannot hold a line break.
  const added = Object.entries({ ...built.runEnvironment, ...env }).filter(
    ([name, value]) => value !== undefined && value !== system.env[name] && !/[\r\n]/.test(name + value),
  );
  return {
    type: "cuda-gdb",
    request: "launch",
    name: nameOf(program),
    program: built.executable,
    args: args.map((each) => quote(system.platform, each)).join(" "),
    cwd,
    debuggerPath: built.toolkit.tools["cuda-gdb"],
    initCommands: added.map(([name, value]) => `set environment ${name}=${value}`),
  };
}

function requireDebugger(system: System, { executable, toolkit }: BuiltProgram): void {
  const copyPath = { title: l10n.t("Copy the Program's Path"), run: () => vscode.env.clipboard.writeText(executable) };
  if (system.platform === "windows") {
    throw new Refusal(
      l10n.t(
        "The program is built for debugging, but cuda-gdb does not run on Windows. Open this folder in WSL, or load the program into Nsight Visual Studio Edition.",
      ),
      [copyPath],
    );
  }
  if (!vscode.extensions.getExtension(NSIGHT)) {
    throw new Refusal(
      l10n.t(
        "The program is built for debugging. To step through it, install NVIDIA's extension Nsight Visual Studio Code Edition, then debug again.",
      ),
      [commandStep(l10n.t("Show the Extension"), "workbench.extensions.search", `@id:${NSIGHT}`), copyPath],
    );
  }
  if (!toolkit.tools["cuda-gdb"]) {
    throw new Refusal(
      l10n.t(
        "CUDA {0} was installed without cuda-gdb. Add it with the same installer, or select another toolkit.",
        toolkit.version,
      ),
      [commandStep(l10n.t("Select Toolkit"), "warpwise.selectToolkit")],
    );
  }
}

export async function debug(runner: Runner, program: Program): Promise<void> {
  const built = await runner.build(program, { profile: "debug" });
  if (!built) return;
  const system = trustedSystem();
  requireDebugger(system, built);
  const folder = vscode.workspace.getWorkspaceFolder(program.file);
  await vscode.debug.startDebugging(folder, launchConfiguration(system, program, built));
}
