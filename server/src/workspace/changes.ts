// Which of a check's files a change can have made wrong.
import path from "node:path";
import { CONFIGURATION_FILE } from "./configuration";
import { callersOf } from "./callers";
import { definitionsLaunchedBy, launchersOf } from "./links";
import { memoise } from "../source/remembering";
import { ancestors, isHeader, isWithin, realPathOf, statOf } from "./paths";
import type { Steps } from "./slices";
import { indexSurroundings, kernelsAwaitingLaunch } from "./surroundings";
import type { Targets } from "./targets";
import type { Workspace } from "./workspace";

/**
 * Keeps the targets that changed, include a file that did, or are configured by one; those that launch their kernels;
 * and those whose kernels they launch. A changed path may be gone, or be a folder, as a submodule is.
 */
export function* affectedBy(workspace: Workspace, targets: Targets, changed: readonly string[]): Steps<Targets> {
  const { index, projects } = workspace;
  const identify = memoise(realPathOf);
  const changes = new Set(changed.map(identify));
  const hasChanged = memoise((file: string) =>
    [file, identify(file)].some((name) => [...ancestors(name)].some((each) => changes.has(each))),
  );
  const isAmong = (files: readonly string[]): ((written: string) => boolean) => {
    const names = new Set(files.map((file) => path.basename(file)));
    return (written) => written.split(/[\\/]/).some((part) => names.has(part));
  };
  const isChangedName = isAmong(changed);
  const isGoneName = isAmong(changed.filter((file) => !statOf(file)));
  const hasChangedFolder = changed.some((file) => statOf(file)?.isDirectory());
  /** The index links a file only to the headers that it plainly includes and that are there. */
  const mayReadOtherHeaders = (file: string): boolean => {
    const { includes, headersAskedFor, hasComputedHeader } = index.get(file)!.scan;
    return (
      (hasComputedHeader && changed.length > 0) ||
      headersAskedFor.some(({ name }) => hasChangedFolder || isChangedName(name)) ||
      includes.some(({ name }) => isGoneName(name)) ||
      (projects.optionsFor(file).compilation?.preIncludes.some(isGoneName) ?? false)
    );
  };
  const configurations = changed.filter((file) => path.basename(file) === CONFIGURATION_FILE);
  const isReconfigured = (file: string): boolean =>
    projects.settingsFilesOf(file).some(hasChanged) ||
    projects.optionsFor(file).compilation?.responseFiles.some(hasChanged) ||
    configurations.some((each) => !statOf(each) && isWithin(path.dirname(each), identify(file)));

  if (changed.length > 0) {
    for (const file of targets.files) if (!isHeader(file)) yield* index.add(file);
    for (const file of targets.files) yield* index.add(file);
    // A launcher that changed may lie outside the paths that are checked.
    yield* indexSurroundings(workspace, kernelsAwaitingLaunch(workspace, targets.files), targets.folders);
  }

  const altered = new Set(index.files().filter((file) => hasChanged(file) || mayReadOtherHeaders(file)));
  for (const file of [...altered]) for (const includer of index.includersOf(file)) altered.add(includer);
  for (const file of index.files()) if (isReconfigured(file)) altered.add(file);
  const calleesOf = new Map<string, string[]>();
  for (const file of targets.files)
    for (const caller of callersOf(index, file)) calleesOf.set(caller, [...(calleesOf.get(caller) ?? []), file]);
  const partners = [...altered].flatMap((file) =>
    isHeader(file)
      ? []
      : [...launchersOf(index, file), ...definitionsLaunchedBy(index, file), ...(calleesOf.get(file) ?? [])],
  );
  const affected = new Set([...altered, ...partners].map(identify));
  return {
    files: targets.files.filter((file) => affected.has(identify(file)) || hasChanged(file) || isReconfigured(file)),
    problems: targets.problems.filter(({ file, unchecked }) => !unchecked || hasChanged(file)),
    folders: targets.folders,
  };
}
