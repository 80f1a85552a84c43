// The files that a command line asks to have checked.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import {
  affectedBy,
  findTargets,
  isCudaSource,
  isWithin,
  realPathOf,
  runToEnd,
  statOf,
  type Targets,
  type Workspace,
} from "../../server/src/api";
import type { CheckFlags } from "./flags";

export interface Selection extends Targets {
  /** A change touched none of the files that there are to check. */
  readonly isUnaffected: boolean;
}

export async function select(workspace: Workspace, given: readonly string[], flags: CheckFlags): Promise<Selection> {
  if (!flags.affected && flags.changed === undefined)
    return { ...runToEnd(findTargets(given, workspace.projects)), isUnaffected: false };
  const targets = flags.changed === undefined ? around(workspace, given) : await since(workspace, given, flags.changed);
  return {
    ...targets,
    isUnaffected: targets.files.length === 0 && !targets.problems.some(({ isRefusal }) => isRefusal),
  };
}

function around(workspace: Workspace, changed: readonly string[]): Targets {
  const { projects } = workspace;
  const rootOf = (folder: string): string =>
    projects.repositoryOf(folder) ?? projects.rootOf(path.join(folder, "any")) ?? folder;
  const roots = new Set(changed.map(folderOf).map(rootOf));
  // The search of a project passes hidden folders by.
  const named = changed.filter(
    (file) => statOf(file)?.isFile() && !projects.isExcluded(file) && isCudaSource(projects, file),
  );
  return runToEnd(affectedBy(workspace, runToEnd(findTargets([...roots, ...named], projects)), changed));
}

async function since(workspace: Workspace, given: readonly string[], ref: string): Promise<Targets> {
  const { changedFiles, nodeSystem } = await import("./system");
  const repositories = new Set(
    given.map(folderOf).map((folder) => workspace.projects.repositoryOf(realPathOf(folder)) ?? folder),
  );
  const changed = (
    await Promise.all([...repositories].map((folder) => changedFiles(nodeSystem(), folder, ref)))
  ).flat();
  const all = runToEnd(findTargets(given.filter(statOf), workspace.projects));
  const affected = runToEnd(affectedBy(workspace, all, changed));
  // A path that the change deleted is fine, and one that never was is a slip.
  const slips = given
    .filter((each) => !statOf(each) && !changed.some((file) => isWithin(each, file)))
    .map((file) => ({ file, message: l10n.t("No such file or folder."), isRefusal: true }));
  return { ...affected, problems: [...affected.problems, ...slips] };
}

/** The path itself if it is a folder, else the nearest one above it. */
function folderOf(given: string): string {
  return statOf(given)?.isDirectory() || path.dirname(given) === given ? given : folderOf(path.dirname(given));
}
