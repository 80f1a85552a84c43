// The files that a command line asks to have checked.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import { affectedBy, findTargets, runToEnd, statOf, type Targets, type Workspace } from "../../server/src/api";
import type { CheckFlags } from "./flags";

export interface Selection extends Targets {
  /** A change touched none of the files that there are to check. */
  readonly isUnaffected: boolean;
}

export async function select(workspace: Workspace, given: readonly string[], flags: CheckFlags): Promise<Selection> {
  const { projects } = workspace;
  if (flags.affected) {
    const roots = new Set(given.map((file) => projects.rootOf(path.join(folderOf(file), "any")) ?? folderOf(file)));
    const all = runToEnd(findTargets([...roots], projects));
    return narrowed(runToEnd(affectedBy(workspace, all, given)));
  }
  if (flags.changed === undefined) return { ...runToEnd(findTargets(given, projects)), isUnaffected: false };

  const { changedFiles, nodeSystem } = await import("./system");
  const changed = new Set<string>();
  for (const folder of new Set(given.map(folderOf)))
    for (const file of await changedFiles(nodeSystem(), folder, flags.changed)) changed.add(file);
  const missing = given.filter((each) => !statOf(each));
  const all = runToEnd(
    findTargets(
      given.filter((each) => statOf(each)),
      projects,
    ),
  );
  const affected = runToEnd(affectedBy(workspace, all, [...changed]));
  // A path that the change deleted is fine, and one that never was is a slip.
  const slips = missing
    .filter((each) => ![...changed].some((file) => file === each || file.startsWith(each + path.sep)))
    .map((file) => ({ file, message: l10n.t("No such file or folder."), isRefusal: true }));
  return narrowed({ ...affected, problems: [...affected.problems, ...slips] });
}

function narrowed(targets: Targets): Selection {
  return { ...targets, isUnaffected: targets.files.length === 0 };
}

/** The path itself if it is a folder, else the nearest one above it. */
function folderOf(given: string): string {
  return statOf(given)?.isDirectory() || path.dirname(given) === given ? given : folderOf(path.dirname(given));
}
