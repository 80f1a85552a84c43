// From the paths that a user names to the files to check.
import * as l10n from "@vscode/l10n";
import { discover } from "./discovery";
import { realPathOf, statOf } from "./paths";
import type { Projects } from "./projects";
import type { Problem } from "./results";
import type { Steps } from "./slices";

export interface Targets {
  readonly files: readonly string[];
  readonly problems: readonly Problem[];
}

/** A file that is named is taken whatever its extension; if it is missing, reading it will say so. Pauses often. */
export function* findTargets(paths: readonly string[], projects: Projects): Steps<Targets> {
  const byRealPath = new Map<string, string>();
  const problems: Problem[] = [];
  const take = (file: string): void => {
    const real = realPathOf(file);
    if (!byRealPath.has(real)) byRealPath.set(real, file);
  };

  for (const given of paths) {
    if (projects.isExcluded(given)) {
      problems.push({ file: given, message: l10n.t("Not checked, because it is excluded."), isRefusal: false });
    } else if (statOf(given)?.isDirectory()) {
      let isEmpty = true;
      for (const found of discover(given, { isExcluded: (file) => projects.isExcluded(file) })) {
        if (found.kind === "file") take(found.file);
        else if (found.kind === "problem") problems.push(found.problem);
        isEmpty &&= found.kind !== "file";
        yield;
      }
      const message = l10n.t("There is no .cu or .cuh file to check in this folder.");
      if (isEmpty) problems.push({ file: given, message, isRefusal: false });
    } else take(given);
  }
  return { files: [...byRealPath.values()], problems };
}
