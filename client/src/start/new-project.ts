import * as l10n from "@vscode/l10n";
import { access, constants, cp, stat } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { messageOf, tell } from "../editor/messages";
import { projectTemplates, type ProjectTemplate } from "./templates";
import { showBesideWalkthrough } from "./walkthrough";

async function askForTemplate(): Promise<ProjectTemplate | undefined> {
  const items = projectTemplates().map((template) => ({
    label: template.title,
    detail: template.description,
    template,
  }));
  const options = {
    placeHolder: l10n.t("Which template should the project start from?"),
    matchOnDetail: true,
    ignoreFocusOut: true,
  };
  return (await vscode.window.showQuickPick(items, options))?.template;
}

function folderNamed(parent: string, name: string): string {
  return path.resolve(
    parent,
    name.trim().replace(/^~(?=$|[\\/])/, () => os.homedir()),
  );
}

async function objectionTo(parent: string, name: string): Promise<string | undefined> {
  if (!name.trim()) return l10n.t("Give the new folder a name.");
  const folder = folderNamed(parent, name);
  for (let above = folder; ; above = path.dirname(above)) {
    const status = await stat(above).catch(() => undefined);
    if (!status && above !== path.dirname(above)) continue;
    if (status && above === folder) return l10n.t("{0} exists already. Choose another name.", folder);
    if (status?.isFile()) return l10n.t("{0} is a file, so it cannot hold a folder. Choose another place.", above);
    const isWritable = await access(above, constants.W_OK).then(
      () => true,
      () => false,
    );
    return isWritable ? undefined : l10n.t("No folder can be made in {0}. Choose another place.", above);
  }
}

/** One question: a name in the open folder, or in the home folder; a whole path goes anywhere. */
async function askForFolder(template: ProjectTemplate): Promise<string | undefined> {
  const parent = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? os.homedir();
  const name = await vscode.window.showInputBox({
    value: template.id,
    prompt: l10n.t("The name of a new folder in {0}, or a whole path.", parent),
    validateInput: (value) => objectionTo(parent, value),
    ignoreFocusOut: true,
  });
  return name && folderNamed(parent, name);
}

async function copyTemplate(root: string, { id }: ProjectTemplate, folder: string): Promise<void> {
  const options = { recursive: true, force: false, errorOnExist: true };
  await cp(path.join(root, "templates", id), folder, options);
  // macOS has no nvcc, so a project builds there only in a container.
  const container = path.join(root, "toolchain", "emulator", "devcontainer.json");
  await cp(container, path.join(folder, ".devcontainer", "devcontainer.json"), options);
}

export async function newProject(root: vscode.Uri): Promise<void> {
  const template = await askForTemplate();
  const folder = template && (await askForFolder(template));
  if (!template || !folder) return;
  await copyTemplate(root.fsPath, template, folder).catch((cause: unknown) => {
    throw new Error(l10n.t("The project could not be made in {0}: {1}", folder, messageOf(cause)), { cause });
  });
  const mainFile = vscode.Uri.file(path.join(folder, template.mainFile));
  await showBesideWalkthrough(await vscode.workspace.openTextDocument(mainFile));
  if (vscode.workspace.getWorkspaceFolder(mainFile)) return;
  const open = (): unknown => vscode.commands.executeCommand("vscode.openFolder", vscode.Uri.file(folder));
  tell("info", l10n.t("The project is in {0}.", folder), [{ title: l10n.t("Open Folder"), run: open }]);
}
