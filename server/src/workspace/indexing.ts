// The tasks that keep an editor's index up to date. Each pauses after every file.
import path from "node:path";
import { isPythonFile } from "../source/embedding";
import { isSkippedFolder } from "./discovery";
import { isCudaSource } from "./file-kinds";
import { isHeader, statOf } from "./paths";
import type { Steps } from "./slices";
import { candidatesIn, indexSurroundings, kernelsAwaitingLaunch } from "./surroundings";
import type { Workspace } from "./workspace";

/** Files and folders; far beyond any CUDA code base, but it ends the walk of a whole disk. */
const MAX_ENTRIES = 200_000;

export function* indexFolder(workspace: Workspace, folder: string, isShallow = false): Steps {
  for (const file of candidatesIn(workspace, folder, isShallow, MAX_ENTRIES)) {
    if (file && isCudaSource(workspace.projects, file)) yield* workspace.index.add(file);
    yield;
  }
}

/** A file that was just opened, and then the files that may launch its kernels or include it. */
export function* indexOpened(workspace: Workspace, file: string): Steps {
  yield* workspace.index.refresh(file);
  const kernels = kernelsAwaitingLaunch(workspace, [file]).get(file);
  if (kernels || isHeader(file)) yield* indexSurroundings(workspace, new Map([[file, kernels ?? []]]));
}

/** After include paths changed, or a header came or went. */
export function* resolveAllAgain({ index }: Workspace): Steps {
  for (const file of index.files()) yield* index.resolveAgain(file);
}

/** Takes note that something happened on disk at `changed`, which may be a folder that was moved or deleted. */
export function* indexChange(workspace: Workspace, changed: string): Steps {
  const { index, projects } = workspace;
  const stats = statOf(changed);
  if (index.get(changed)) yield* index.refresh(changed);
  else if (!stats)
    for (const file of index.files().filter((each) => each.startsWith(changed + path.sep))) yield* index.refresh(file);
  else if (isHidden(workspace, changed) || projects.isExcluded(changed)) return;
  else if (stats.isDirectory()) yield* indexFolder(workspace, changed);
  else if (!isPythonFile(changed) && isCudaSource(projects, changed)) yield* index.add(changed);
}

/** Whether a search of the project would pass it by. */
export function isHidden({ projects }: Workspace, file: string): boolean {
  const root = projects.rootOf(file);
  return root === undefined || path.relative(root, file).split(path.sep).some(isSkippedFolder);
}
