// Which target of a CMake or Make project to build.
import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { isSameFile } from "../editor/documents";
import { Refusal } from "../editor/messages";
import type { Project, ProjectTarget } from "../../../toolchain/api";
import type { Program } from "./program";

type Choice = { readonly kind: "file" } | { readonly kind: "target"; readonly name: string };
type Item = vscode.QuickPickItem & { readonly choice?: Choice };

/** A project that has been read, and the program that the user pointed at in it. */
export interface Listed {
  readonly project: Project;
  readonly targets: readonly ProjectTarget[];
  readonly program: Program;
  /** Its file has no main, so any target may be meant. */
  readonly isPart: boolean;
  readonly signal: AbortSignal;
}

const keyOf = (path: string): string => `target.v1:${path}`;
const nameIn = (choice: Choice | undefined): string | undefined =>
  choice?.kind === "target" ? choice.name : undefined;

function holding({ project, targets, program: { file } }: Listed): readonly ProjectTarget[] {
  // The project's own folder, as a task may name it, stands for all of its targets.
  if (isSameFile(file, project.folder)) return targets;
  return targets.filter(({ sources }) => sources.some((source) => isSameFile(file, source)));
}

async function ask(placeHolder: string, listed: Listed, more: Item[] = []): Promise<Choice | undefined> {
  const current = listed.program.target?.name;
  const items: Item[] = [
    ...[...new Set([...holding(listed), ...listed.targets])].map(({ name, sources }) => ({
      label: name,
      description: sources.map((source) => vscode.workspace.asRelativePath(source)).join(" "),
      iconPath: new vscode.ThemeIcon(name === current ? "check" : "blank"),
      choice: { kind: "target", name } as const,
    })),
    { label: l10n.t("No target"), description: l10n.t("Build the file alone, with nvcc."), choice: { kind: "file" } },
    ...more,
  ];
  const stopping = new vscode.CancellationTokenSource();
  listed.signal.addEventListener("abort", () => stopping.cancel());
  const picked = await vscode.window.showQuickPick(items, { placeHolder, ignoreFocusOut: true }, stopping.token);
  if (!picked) throw new vscode.CancellationError();
  return picked.choice;
}

/** The target that a task names. */
export function requireTarget({ targets }: Listed, name: string): ProjectTarget {
  const named = targets.find((target) => target.name === name);
  if (named) return named;
  const names = targets.map((target) => target.name).join(", ");
  throw new Refusal(l10n.t("The task names the target {0}, but the project has only these: {1}.", name, names));
}

/** The user's choices of target. Each method gives undefined where the file is to be built alone. */
export class Targets {
  constructor(private readonly memory: vscode.Memento) {}

  /** Known without reading the project, which may be broken. */
  isBuiltAlone(project: Project, { file, target }: Program): boolean {
    return !target && (this.choiceFor(file.fsPath) ?? this.choiceFor(project.folder))?.kind === "file";
  }

  /** A target that holds the file comes first. The user's choice decides among several, or where there is none. */
  async resolve(listed: Listed): Promise<ProjectTarget | undefined> {
    const { project, targets, program, isPart } = listed;
    const file = program.file.fsPath;
    for (const scope of [file, project.folder]) {
      const name = nameIn(this.choiceFor(scope));
      if (name === undefined || targets.some((target) => target.name === name)) continue;
      const question = l10n.t("The project no longer has the target {0}. Which one should be built?", name);
      return this.keep(scope, await ask(question, listed), listed);
    }
    const holders = holding(listed);
    const candidates = holders.length > 0 ? holders : targets;
    // A file with a main that no target holds is most likely a program of its own.
    const belongs = holders.length > 0 || isPart;
    const wanted = [
      program.target?.name,
      nameIn(this.choiceFor(file)),
      belongs && nameIn(this.choiceFor(project.folder)),
    ];
    const [preferred] = wanted.flatMap((name) => candidates.filter((target) => target.name === name));
    if (preferred ?? (belongs && candidates.length === 1)) return preferred ?? candidates[0];
    const question = l10n.t("Which target should be built for {0}?", vscode.workspace.asRelativePath(file));
    return this.keep(file, await ask(question, listed), listed);
  }

  async select(listed: Listed): Promise<ProjectTarget | undefined> {
    const { project, program } = listed;
    const automatic = { label: l10n.t("Automatic"), description: l10n.t("The target that holds the file.") };
    const choice = await ask(l10n.t("Which target of the project in {0}?", project.folder), listed, [automatic]);
    await this.memory.update(keyOf(program.file.fsPath), holding(listed).length === 0 ? choice : undefined);
    return this.keep(project.folder, choice, listed);
  }

  private choiceFor(path: string): Choice | undefined {
    return this.memory.get(keyOf(path));
  }

  private async keep(path: string, choice: Choice | undefined, listed: Listed): Promise<ProjectTarget | undefined> {
    await this.memory.update(keyOf(path), choice);
    return listed.targets.find(({ name }) => name === nameIn(choice));
  }
}
