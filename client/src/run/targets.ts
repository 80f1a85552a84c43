// Which target of a CMake or Make project to build.
import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { isSameFile } from "../editor/documents";
import { Refusal } from "../editor/messages";
import { baseFolder } from "../editor/settings";
import {
  findProject,
  listTargets,
  type BuildRequest,
  type BuildResult,
  type Project,
  type ProjectTarget,
  type System,
} from "../../../toolchain/api";

type Choice = { readonly kind: "file" } | { readonly kind: "target"; readonly name: string };
type Options = Omit<BuildRequest, "files">;
type Item = vscode.QuickPickItem & { readonly choice?: Choice };

const keyOf = (path: string): string => `target.v1:${path}`;

async function ask(
  placeHolder: string,
  targets: readonly ProjectTarget[],
  { signal }: Options,
  more: Item[] = [],
): Promise<Choice | undefined> {
  const items: Item[] = [
    ...targets.map(({ name, sources }) => ({
      label: name,
      description: sources.map((source) => vscode.workspace.asRelativePath(source)).join(" "),
      choice: { kind: "target", name } as const,
    })),
    { label: l10n.t("No target"), description: l10n.t("Build the file alone, with nvcc."), choice: { kind: "file" } },
    ...more,
  ];
  const stopping = new vscode.CancellationTokenSource();
  signal?.addEventListener("abort", () => stopping.cancel());
  const picked = await vscode.window.showQuickPick(items, { placeHolder, ignoreFocusOut: true }, stopping.token);
  if (!picked) throw new vscode.CancellationError();
  return picked.choice;
}

/** The user's choice for a project comes first, then the one target that holds the file, then the answer for that file. */
export class Targets {
  constructor(private readonly memory: vscode.Memento) {}

  /** What to add to a request for `file`, or the result of a project that could not be configured. */
  async resolve(
    system: System,
    file: vscode.Uri,
    options: Options,
  ): Promise<Pick<BuildRequest, "project" | "target"> | BuildResult> {
    const project = await findProject(system, file.fsPath, baseFolder(file));
    if (!project || options.target) return { project, target: options.target };
    let choice = this.memory.get<Choice>(keyOf(project.folder));
    if (!choice) {
      const listed = await listTargets(system, project, options);
      if (listed.status !== "ok") {
        options.onOutput?.(
          `${l10n.t("To build this file without its project, run “Warpwise: Select CMake or Make Target”.")}\n`,
        );
        return listed;
      }
      choice = await this.chooseFor(file, project, listed.targets, options);
    }
    return choice?.kind === "target" ? { project, target: choice.name } : {};
  }

  /** Gives the result of a project that could not be configured, unless the user does without it. */
  async select(system: System, file: vscode.Uri, options: Options): Promise<BuildResult | undefined> {
    const project = await findProject(system, file.fsPath, baseFolder(file));
    if (!project) {
      throw new Refusal(l10n.t("No CMakeLists.txt or Makefile belongs to this file, so it is built with nvcc alone."));
    }
    const listed = await listTargets(system, project, options);
    const automatic = { label: l10n.t("Automatic"), description: l10n.t("The target that holds the file.") };
    const question = l10n.t("Which target of the project in {0}?", project.folder);
    const choice = await ask(question, listed.status === "ok" ? listed.targets : [], options, [automatic]);
    await this.memory.update(keyOf(project.folder), choice);
    await this.memory.update(keyOf(file.fsPath), undefined);
    return listed.status === "ok" || choice ? undefined : listed;
  }

  private async chooseFor(
    file: vscode.Uri,
    project: Project,
    targets: readonly ProjectTarget[],
    options: Options,
  ): Promise<Choice | undefined> {
    const holding = targets.filter(({ sources }) => sources.some((source) => isSameFile(file, source)));
    // The project's own folder, as a task may name it, stands for all of its targets.
    const [only, another] = isSameFile(file, project.folder) ? targets : holding;
    if (only && !another) return { kind: "target", name: only.name };
    const question = l10n.t("Which target should be built for {0}?", vscode.workspace.asRelativePath(file));
    const choice =
      this.memory.get<Choice>(keyOf(file.fsPath)) ??
      (await ask(question, [...new Set([...holding, ...targets])], options));
    await this.memory.update(keyOf(file.fsPath), choice);
    return choice;
  }
}
