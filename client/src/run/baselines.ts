import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { commandStep, tell } from "../editor/messages";
import type { LanguageServer } from "../language/server";
import { SOURCE_FILE, type BaselineChoice } from "../../../toolchain/api";
import { keyOf, nameOf, type Program } from "./program";

/** A target has one baseline, from whichever file it is run. Before its first build, only the file is known. */
function keysOf(program: Program): string[] {
  return [...(program.target ? [keyOf(program)] : []), program.file.toString()].map((key) => `baseline.v1:${key}`);
}

function promptFor(kind: BaselineChoice["kind"]): string {
  return {
    function: l10n.t("The name of the function that does the kernels' work on the CPU."),
    range: l10n.t("The name of the NVTX range round the CPU's work."),
    command: l10n.t("The command that does the same work on the CPU. All of its time counts."),
  }[kind];
}

/** What each program's GPU time is set against. */
export class Baselines {
  constructor(
    private readonly memory: vscode.Memento,
    private readonly server: LanguageServer,
  ) {}

  of(program: Program): BaselineChoice | undefined {
    return keysOf(program)
      .map((key) => this.memory.get<BaselineChoice>(key))
      .find(Boolean);
  }

  async ask(program: Program): Promise<void> {
    const items: (vscode.QuickPickItem &
      Partial<Pick<BaselineChoice, "name">> & { choice?: BaselineChoice["kind"] })[] = [
      ...(await this.hostFunctions(program)).map((name) => ({ label: name, choice: "function" as const, name })),
      { label: l10n.t("Another function…"), choice: "function" },
      { label: l10n.t("An NVTX range…"), choice: "range" },
      { label: l10n.t("A command…"), choice: "command" },
      { label: l10n.t("No baseline") },
    ];
    const placeHolder = l10n.t("What does the work of {0} on the CPU?", nameOf(program));
    const picked = await vscode.window.showQuickPick(items, { placeHolder });
    if (!picked) return;
    const kind = picked.choice;
    if (!kind) return this.keep(program, undefined);

    const current = this.of(program);
    const value = current?.kind === kind ? current.name : "";
    const name = picked.name ?? (await vscode.window.showInputBox({ prompt: promptFor(kind), value }))?.trim();
    if (!name) return;
    await this.keep(program, { kind, name });
    const command = program.kind === "executable" ? "warpwise.runExecutable" : "warpwise.run";
    tell("info", l10n.t("The next run shows the speed-up over {0}.", name), [
      commandStep(l10n.t("Run"), command, program.file),
    ]);
  }

  private async keep(program: Program, choice: BaselineChoice | undefined): Promise<void> {
    for (const key of keysOf(program)) await this.memory.update(key, choice);
  }

  private async hostFunctions({ kind, file }: Program): Promise<string[]> {
    if (kind === "executable" || !SOURCE_FILE.test(file.path)) return [];
    const kernels = await this.server.kernelsIn(await vscode.workspace.openTextDocument(file));
    const symbols = await vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>(
      "vscode.executeDocumentSymbolProvider",
      file,
    );
    const functions = (symbols ?? []).filter((symbol) => symbol.kind === vscode.SymbolKind.Function);
    const names = new Set(functions.map(({ name }) => name.replace(/\(.*/, "")));
    return [...names].filter((name) => name !== "main" && !kernels.some((kernel) => kernel.name === name));
  }
}
