// From the paths that a user names to the files to check.
import * as l10n from "@vscode/l10n";
import { isPythonFile } from "../source/embedding";
import { discover } from "./discovery";
import { skim } from "./disk";
import { complaintAboutKind, isCandidate, isCudaSource } from "./file-kinds";
import { realPathOf, statOf } from "./paths";
import type { Projects } from "./projects";
import type { Problem } from "./results";
import type { Steps } from "./slices";

export interface Targets {
  readonly files: readonly string[];
  readonly problems: readonly Problem[];
  /** Those that were searched whole. */
  readonly folders?: readonly string[];
}

/** If a file that is named is missing, reading it will say so. Pauses often. */
export function* findTargets(paths: readonly string[], projects: Projects): Steps<Targets> {
  const byRealPath = new Map<string, string>();
  const problems: Problem[] = [];
  const folders: string[] = [];
  const take = (file: string): void => {
    const real = realPathOf(file);
    if (!byRealPath.has(real)) byRealPath.set(real, file);
  };

  function* search(folder: string): Steps {
    let isEmpty = true;
    const isWanted = (file: string): boolean => isPythonFile(file) || isCandidate(projects, file);
    for (const found of discover(folder, { isWanted, isExcluded: (file) => projects.isExcluded(file) })) {
      yield;
      if (found.kind === "problem") problems.push(found.problem);
      if (found.kind !== "file") continue;
      const { file } = found;
      if (!isCudaSource(projects, file)) continue;
      take(file);
      isEmpty = false;
    }
    const message = l10n.t(
      "There is no .cu or .cuh file to check in this folder, and no C, C++ or Python file that uses CUDA.",
    );
    if (isEmpty) problems.push({ file: folder, message, isRefusal: false });
    folders.push(folder);
  }

  for (const given of paths) {
    if (projects.isExcluded(given))
      problems.push({ file: given, message: l10n.t("Not checked, because it is excluded."), isRefusal: false });
    else if (statOf(given)?.isDirectory()) yield* search(given);
    else {
      const message = complaintAboutKind(projects, given);
      if (message) problems.push({ file: given, message, isRefusal: true });
      else if (isPythonFile(given) && skim(given) && !isCudaSource(projects, given))
        problems.push({ file: given, message: l10n.t("There is no CUDA to check in this file."), isRefusal: false });
      else take(given);
    }
  }
  return { files: [...byRealPath.values()], problems, folders };
}
