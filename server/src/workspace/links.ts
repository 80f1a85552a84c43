// Finds the other files under whose launches a file's kernels are judged.
import type { FileIndex } from "./file-index";
import { closeness, isHeader } from "./paths";

/** The callers that are read together: at least this many, and more while they are short. */
const GROUP_FILES = 4;
const GROUP_CHARACTERS = 400_000;
/** A header of device functions has no launch to choose its users by, and the nearest tell most of the story. */
const MAX_PLAIN_USERS = 2;

/** Files that launch kernels of `file`: those that include it if it is a header, else those compiled apart from it. */
export function launchersOf(index: FileIndex, file: string): string[] {
  const kernels = index.get(file)?.scan.kernelsDefined ?? [];
  if (isHeader(file)) return usersOf(index, file, kernels);
  const launched = new Map<string, string[]>();
  for (const kernel of kernels)
    for (const launcher of index.launchersOf(kernel)) {
      if (definitionFor(index, kernel, launcher) !== file) continue;
      // A launch in a header gets its values from the files that include it.
      const includers = isHeader(launcher) ? outermost(index.includersOf(launcher)) : [];
      for (const caller of includers.length > 0 ? includers : [launcher])
        if (!includedDefinition(index, kernel, caller)) launched.set(caller, [...(launched.get(caller) ?? []), kernel]);
    }
  return coveringFirst(file, launched);
}

/** Its kernels whose names are launched in some file that has no other by that name, whether or not that is followed. */
export function launchedByName(index: FileIndex, file: string): string[] {
  return (index.get(file)?.scan.kernelsDefined ?? []).filter((kernel) =>
    [...index.launchersOf(kernel)].some((launcher) => (includedDefinition(index, kernel, launcher) ?? file) === file),
  );
}

/** Cuts the callers into groups that are quick to read and small enough to hold. There is always a first. */
export function inGroups(index: FileIndex, callers: readonly string[]): string[][] {
  if (callers.length <= GROUP_FILES) return [[...callers]];
  const groups: string[][] = [[]];
  let characters = 0;
  for (const caller of callers) {
    const own = [...index.closureOf(caller)].reduce((sum, each) => sum + (index.get(each)?.scan.length ?? 0), 0);
    if (groups.at(-1)!.length >= GROUP_FILES && characters + own > GROUP_CHARACTERS) {
      groups.push([]);
      characters = 0;
    }
    groups.at(-1)!.push(caller);
    characters += own;
  }
  return groups;
}

/** An editor hears the first group alone. */
export function callersInEditor(index: FileIndex, file: string): { heard: number; all: number } {
  const users = usersOf(index, file, index.get(file)?.scan.kernelsDefined ?? []);
  const kinds = isHeader(file) ? [users] : [users, launchersOf(index, file)];
  return { heard: kinds.flatMap((callers) => inGroups(index, callers)[0]!).length, all: kinds.flat().length };
}

/** The files that are compiled with `file` in them, or the headers that include it where there are none. */
export function compiledWith(index: FileIndex, file: string): string[] {
  return nearestFirst(file, outermost(index.includersOf(file)));
}

/** The separately compiled files whose kernels `file` launches, by itself or in a header. */
export function definitionsLaunchedBy(index: FileIndex, file: string): string[] {
  return [...index.closureOf(file)].flatMap((launcher) =>
    (index.get(launcher)?.scan.namesLaunched ?? []).flatMap((kernel) => definitionFor(index, kernel, launcher) ?? []),
  );
}

/** Launches elsewhere that may as well mean a kernel which `file` never launches as that of a rival. */
export function ambiguousLaunchesOf(
  index: FileIndex,
  file: string,
): { kernel: string; launcher: string; rival: string }[] {
  const unlaunched = index.get(file)?.scan.kernelsDefined.filter((name) => !index.launchersOf(name).has(file)) ?? [];
  return unlaunched.flatMap((kernel) =>
    [...(index.definersOf(kernel).size > 1 ? index.launchersOf(kernel) : [])].flatMap((launcher) => {
      const best = bestDefinitionsFor(index, kernel, launcher);
      const rival = best.find((other) => other !== file);
      return rival && best.includes(file) ? [{ kernel, launcher, rival }] : [];
    }),
  );
}

/** Files that include `file` and launch some of these kernels of it. */
export function usersOf(index: FileIndex, file: string, kernels: readonly string[]): string[] {
  if (kernels.length === 0) return [];
  const launched = new Map<string, string[]>();
  for (const user of outermost(index.includersOf(file))) {
    const closure = index.closureOf(user);
    const names = kernels.filter((kernel) => [...index.launchersOf(kernel)].some((each) => closure.has(each)));
    if (names.length > 0) launched.set(user, names);
  }
  return coveringFirst(file, launched);
}

/** The files in which an editor judges `file`, because they include it. */
export function contextsOf(index: FileIndex, file: string): string[] {
  const users = usersOf(index, file, index.get(file)?.scan.kernelsDefined ?? []);
  if (users.length > 0 || !isHeader(file)) return inGroups(index, users)[0]!;
  return compiledWith(index, file).slice(0, MAX_PLAIN_USERS);
}

/** Other files that define or launch the kernel which `file` knows by this name. */
export function filesSharing(index: FileIndex, file: string, kernel: string): string[] {
  const definition = includedDefinition(index, kernel, file) ?? definitionFor(index, kernel, file);
  if (!definition) return [];
  const launchers = [...index.launchersOf(kernel)].filter(
    (launcher) =>
      (includedDefinition(index, kernel, launcher) ?? definitionFor(index, kernel, launcher)) === definition,
  );
  return [...new Set([definition, ...nearestFirst(file, launchers)])].filter((other) => other !== file);
}

function includedDefinition(index: FileIndex, kernel: string, file: string): string | undefined {
  const definers = index.definersOf(kernel);
  return definers.has(file) ? file : [...index.closureOf(file)].find((header) => definers.has(header));
}

/**
 * The separately compiled file whose kernel `launcher` means. A repository of many small programs repeats names such
 * as `add`, so it is the one that shares a header with the launcher or lies nearest, and none where that is a tie.
 */
function definitionFor(index: FileIndex, kernel: string, launcher: string): string | undefined {
  const [best, rival] = bestDefinitionsFor(index, kernel, launcher);
  return rival ? undefined : best;
}

function bestDefinitionsFor(index: FileIndex, kernel: string, launcher: string): string[] {
  if (includedDefinition(index, kernel, launcher)) return [];
  const headers = new Set(index.get(launcher)?.headers);
  const ranked = [...index.definersOf(kernel)]
    .filter((definer) => !isHeader(definer))
    .map((definer) => ({
      definer,
      shared: index.get(definer)?.headers.filter((header) => headers.has(header)).length ?? 0,
      // Of two that are as near, one that never launches the kernel needs a launcher.
      near: closeness(launcher, definer) + (index.launchersOf(kernel).has(definer) ? 0 : 0.25),
    }))
    .sort((a, b) => b.shared - a.shared || b.near - a.near);
  return ranked
    .filter(({ shared, near }) => shared === ranked[0]!.shared && near === ranked[0]!.near)
    .map(({ definer }) => definer);
}

/** Files that are compiled know more than the headers in between. */
function outermost(files: ReadonlySet<string>): string[] {
  const compiled = [...files].filter((file) => !isHeader(file));
  return compiled.length > 0 ? compiled : [...files];
}

function nearestFirst(file: string, others: readonly string[]): string[] {
  const near = new Map(others.map((other) => [other, closeness(file, other)]));
  return others.toSorted((a, b) => near.get(b)! - near.get(a)! || (a < b ? -1 : 1));
}

/** The nearest first, but before them those that launch a kernel which no nearer one does. */
function coveringFirst(file: string, launched: ReadonlyMap<string, readonly string[]>): string[] {
  const candidates = nearestFirst(file, [...launched.keys()]);
  const covered = new Set<string>();
  const covering = candidates.filter((candidate) => {
    const before = covered.size;
    for (const kernel of launched.get(candidate)!) covered.add(kernel);
    return covered.size > before;
  });
  return [...new Set([...covering, ...candidates])];
}
