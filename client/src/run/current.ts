import * as l10n from "@vscode/l10n";
import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { currentCudaEditor, isCuda, isSameFile, openDocumentAt } from "../editor/documents";
import { commandStep, Refusal } from "../editor/messages";
import { gpuImportIn } from "../editor/python";
import { Service } from "../editor/service";
import { HEADER_FILE, SCRIPT_FILE } from "../../../toolchain/api";
import { isPartOfCudaProgram } from "./parts";
import { hasMain, keyOf, type Program } from "./program";

/** A program that was built or chosen here, with the files that it then had. */
interface Known extends Pick<Program, "target"> {
  readonly file: string;
  readonly sources: readonly string[];
}

const KNOWN = "programs.v1";
const MOST_KNOWN = 20;

const toProgram = ({ file, target }: Known): Program => ({ kind: "source", file: vscode.Uri.file(file), target });

/** The one owner of "the current program": what Ctrl+F5 runs, the status bar names and the Run page follows. */
export class CurrentProgram extends Service {
  private known: readonly Known[];
  private last?: Program;
  /** Picked from a list. It holds until the user goes to another file, or runs another program. */
  private chosen?: Program;
  private inView?: vscode.Uri;
  private latestLook = 0;

  constructor(private readonly memory: vscode.Memento) {
    super();
    this.known = memory.get(KNOWN, []);
    const look = (): void => void this.look();
    this.hold(
      vscode.window.onDidChangeActiveTextEditor(look),
      vscode.window.onDidChangeVisibleTextEditors(look),
      // A file that is given another language is closed and opened again.
      vscode.workspace.onDidOpenTextDocument((opened) => opened === vscode.window.activeTextEditor?.document && look()),
      vscode.workspace.onDidGrantWorkspaceTrust(look),
    );
    look();
  }

  get program(): Program | undefined {
    return this.chosen ?? (this.inView ? this.programOf(this.inView) : this.last);
  }

  /** The program of the file that a lens, a menu or a task names; with none, the current one. */
  require(named?: vscode.Uri): Program {
    const program = named ? this.programOf(named) : this.program;
    if (program) return program;
    throw new Refusal(l10n.t("Open the .cu file that has main, or start from a template."), [
      commandStep(l10n.t("New Project"), "warpwise.newProject"),
    ]);
  }

  /** What a header that no program is found to include stands for. */
  get lastUsed(): Program | undefined {
    return this.last;
  }

  /** Notes a program that is being built or run, and its files once they are known. */
  use(program: Program, sources?: readonly string[]): void {
    this.last = program;
    if (this.chosen && keyOf(this.chosen) !== keyOf(program)) this.chosen = undefined;
    if (program.kind === "source") {
      const key = keyOf(program);
      const before = this.known.find((each) => keyOf(toProgram(each)) === key);
      const now = { file: program.file.fsPath, target: program.target, sources: sources ?? before?.sources ?? [] };
      this.remember([now, ...this.known.filter((each) => each !== before)]);
    }
    this.changed();
  }

  choose(program: Program, sources: readonly string[]): void {
    this.chosen = program;
    this.use(program, sources);
  }

  /** The user no longer wants the targets of this project that were used so far. */
  forgetTargets(project: string): void {
    this.remember(this.known.filter(({ target }) => target?.project !== project));
    this.chosen = undefined;
    if (this.last?.target?.project === project) this.last = undefined;
    this.changed();
  }

  private remember(known: readonly Known[]): void {
    this.known = known.slice(0, MOST_KNOWN);
    void this.memory.update(KNOWN, this.known);
  }

  private knownFor(file: vscode.Uri): Known | undefined {
    const text = openDocumentAt(file.fsPath)?.getText();
    const isPart = text === undefined ? HEADER_FILE.test(file.path) : !hasMain(file, text);
    // A file with a main of its own is not taken for a part of a file that includes it.
    const holds = (each: Known): boolean =>
      (isPart || each.target !== undefined) && each.sources.some((source) => isSameFile(file, source));
    return this.known.find((each) => (isSameFile(file, each.file) || holds(each)) && existsSync(each.file));
  }

  private programOf(file: vscode.Uri): Program {
    if (SCRIPT_FILE.test(file.path)) return { kind: "script", file };
    const known = this.knownFor(file);
    if (!known) return { kind: "source", file };
    // The target is checked against this very file when it is built.
    return known.target && !HEADER_FILE.test(file.path) ? { ...toProgram(known), file } : toProgram(known);
  }

  private async look(): Promise<void> {
    const look = ++this.latestLook;
    const active = vscode.window.activeTextEditor?.document;
    const isCpp = active?.uri.scheme === "file" && ["cpp", "c"].includes(active.languageId) && !isCuda(active);
    let isPart = isCpp && (this.knownFor(active.uri) !== undefined || active.uri === this.inView);
    const isScript = active !== undefined && gpuImportIn(active) !== undefined;
    void vscode.commands.executeCommand("setContext", "warpwise.isGpuScript", isScript);
    // While a panel has the focus, the script that was in view still is.
    const isStillShown =
      !active &&
      this.program?.kind === "script" &&
      vscode.window.visibleTextEditors.some(({ document }) => document.uri === this.inView);
    if (!isStillShown) this.see(isPart || isScript ? active?.uri : currentCudaEditor()?.document.uri);
    if (isCpp && !isPart) isPart = await isPartOfCudaProgram(active.uri);
    if (look !== this.latestLook) return;
    if (isPart) this.see(active?.uri);
    // Whoever has written launch configurations keeps Ctrl+F5 for them in C++ files.
    const launches = vscode.workspace.getConfiguration("launch", active?.uri).get<unknown[]>("configurations");
    await vscode.commands.executeCommand("setContext", "warpwise.isProgramFile", isPart && !launches?.length);
  }

  private see(file: vscode.Uri | undefined): void {
    if (file?.toString() === this.inView?.toString()) return;
    this.inView = file;
    if (file) this.chosen = undefined;
    this.changed();
  }
}
