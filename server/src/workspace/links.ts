// Chooses the few other files under whose launches a file's kernels are judged.
import type { FileIndex } from "./file-index";
import { closeness, isHeader } from "./paths";

const MAX_LINKS = 4;
/** A header of device functions has no launch to choose its users by, and the nearest tell most of the story. */
const MAX_PLAIN_USERS = 2;

/** Files that launch kernels of `file`: those that include it if it is a header, else those compiled apart from it. */
export function launchersOf(index: FileIndex, file: string): string[] {
  const kernels = index.get(file)?.scan.kernelsDefined ?? [];
  if (isHeader(file)) return usersOf(index, file, kernels);
  const own = index.closureOf(file);
  const launched = new Map<string, string[]>();
  for (const kernel of kernels)
    for (const launcher of index.launchersOf(kernel))
      if (!own.has(launcher) && definitionFor(index, kernel, launcher) === file)
        launched.set(launcher, [...(launched.get(launcher) ?? []), kernel]);
  return chooseCovering(file, launched);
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
  return chooseCovering(file, launched);
}

/** The files in which an editor judges `file`, because they include it. */
export function contextsOf(index: FileIndex, file: string): string[] {
  const users = usersOf(index, file, index.get(file)?.scan.kernelsDefined ?? []);
  if (users.length > 0 || !isHeader(file)) return users;
  return nearestFirst(file, outermost(index.includersOf(file))).slice(0, MAX_PLAIN_USERS);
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
  if (includedDefinition(index, kernel, launcher)) return undefined;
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
  const [best, next] = ranked;
  return best && (best.shared !== next?.shared || best.near !== next.near) ? best.definer : undefined;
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

/** The nearest few, but first those that launch a kernel which no earlier choice does. */
function chooseCovering(file: string, launched: ReadonlyMap<string, readonly string[]>): string[] {
  const candidates = nearestFirst(file, [...launched.keys()]);
  const covered = new Set<string>();
  const covering = candidates.filter((candidate) => {
    const before = covered.size;
    for (const kernel of launched.get(candidate)!) covered.add(kernel);
    return covered.size > before;
  });
  return [...new Set([...covering, ...candidates])].slice(0, MAX_LINKS);
}
