// When only part of a project is checked, the launches of its kernels may be in the rest.
import path from "node:path";
import { namesCalledIn } from "./callers";
import { discover } from "./discovery";
import { skim } from "./disk";
import { isCandidate, isCudaSource } from "./file-kinds";
import { ancestors, isHeader, isWithin, statOf } from "./paths";
import type { Steps } from "./slices";
import type { Workspace } from "./workspace";

/** Source files and folders. Ends the search where the root turns out to be a home folder. */
const MAX_SEARCHED_ENTRIES = 50_000;
/** Ends the search for the callers of callers. */
const MAX_CALLED_NAMES = 200;
const BUILD_FILES = ["CMakeLists.txt", "Makefile"];
const MAX_LEVELS_UP = 3;

/** A downloaded archive has no `.git`, and its headers' kernels are launched from other folders. */
function buildFolderOf(file: string): string | undefined {
  const near = isHeader(file) ? [...ancestors(path.dirname(file))].slice(0, MAX_LEVELS_UP + 1) : [];
  return near.find((folder) => BUILD_FILES.some((name) => statOf(path.join(folder, name))));
}

/**
 * Indexes the files of the project, or else of the same folder, that mention one of these kernels, or call or lead
 * to one of these files. Folders that are `indexed` already are passed over. Pauses after each file.
 */
export function* indexSurroundings(
  workspace: Workspace,
  kernelsByFile: ReadonlyMap<string, readonly string[]>,
  indexed: readonly string[] = [],
): Steps {
  const roots = new Map<string, { isShallow: boolean }>();
  for (const file of kernelsByFile.keys()) {
    const root = workspace.projects.rootOf(file) ?? buildFolderOf(file);
    if (!roots.has(path.dirname(file))) roots.set(path.dirname(file), { isShallow: true });
    if (root) roots.set(root, { isShallow: false });
  }
  const kernels = new Set([...kernelsByFile.values()].flat());
  const entryPoints = [...kernelsByFile.keys()].flatMap((file) => {
    const scan = workspace.index.get(file)?.scan;
    return scan?.namesLaunched.length ? scan.entryPoints : [];
  });
  /** The compiled files that are not indexed, by the names that they call. */
  const calling = new Map<string, string[]>();
  const mentioning: string[] = [];
  const includersByName = new Map<string, string[]>();
  const mention = new RegExp(`\\b(?:${[...kernels].map(asSkimmed).join("|")})(?!\\w)`);
  for (const [root, { isShallow }] of roots) {
    // The plain C and C++ files of an indexed folder may still call into it.
    const isIndexed = indexed.some((folder) => isWithin(folder, root));
    if (
      isIndexed &&
      (entryPoints.length === 0 ||
        (isShallow && [...roots].some(([other, each]) => !each.isShallow && isWithin(other, root))))
    )
      continue;
    for (const file of candidatesIn(workspace, root, isShallow, MAX_SEARCHED_ENTRIES)) {
      const text = (file && !(isIndexed && (workspace.index.get(file) || isHeader(file))) && skim(file)) || "";
      for (const name of file && entryPoints.length > 0 && !isHeader(file) ? namesCalledIn(text) : [])
        if (!calling.get(name)?.push(file!)) calling.set(name, [file!]);
      if (isIndexed) {
        yield;
        continue;
      }
      if (file && kernels.size > 0 && mention.test(text)) mentioning.push(file);
      for (const [, name] of text.matchAll(/#[ \t]*include[ \t]*["<](?:[^">\n]*[\\/])?([^">\n]*)/g))
        if (!includersByName.get(keyOf(name!))?.push(file!)) includersByName.set(keyOf(name!), [file!]);
      yield;
    }
  }

  const wanted = new Set(entryPoints);
  for (const name of wanted)
    for (const file of calling.get(name) ?? []) {
      yield* workspace.index.add(file);
      if (wanted.size < MAX_CALLED_NAMES)
        workspace.index.get(file)?.scan.entryPoints.forEach((each) => wanted.add(each));
    }
  const related = new Set([...kernelsByFile.keys(), ...mentioning]);
  for (const file of related) {
    for (const includer of includersByName.get(keyOf(path.basename(file))) ?? []) related.add(includer);
    // A header waits for a file that includes it, whose include paths it needs.
    if (!isHeader(file) && isCudaSource(workspace.projects, file)) yield* workspace.index.add(file);
  }
  for (const file of related) if (isCudaSource(workspace.projects, file)) yield* workspace.index.add(file);
}

/** A skimmed text is not decoded, so only its ASCII can be relied on. */
function asSkimmed(name: string): string {
  return name.replace(/\W+/g, "\\S+?").replace(/^\\S\+\?/, "\\S*?");
}

function keyOf(name: string): string {
  return name.replace(/[^ -~]/g, "").toLowerCase();
}

/** Gives undefined for a folder, as a place to pause. Tells the workspace whether it came to the end. */
export function* candidatesIn(
  { projects, searches }: Workspace,
  root: string,
  isShallow: boolean,
  maxEntries: number,
): Generator<string | undefined> {
  const isWanted = (file: string): boolean => isCandidate(projects, file);
  let entries = 0;
  for (const found of discover(root, { isShallow, isWanted, isExcluded: (file) => projects.isExcluded(file) })) {
    if (++entries > maxEntries) {
      if (!searches.has(root)) searches.set(root, { endedAfter: maxEntries });
      return;
    }
    yield found.kind === "file" ? found.file : undefined;
  }
  if (!isShallow) searches.set(root, {});
}

/** One file, and those round it if they may launch its kernels. */
export function* indexWithLaunchers(workspace: Workspace, file: string): Steps {
  yield* workspace.index.add(file);
  const awaiting = kernelsAwaitingLaunch(workspace, [file]);
  if (awaiting.size > 0) yield* indexSurroundings(workspace, awaiting);
}

/** Of each file, the kernels that others may launch. A file with `main` is taken to be the only launcher it needs. */
export function kernelsAwaitingLaunch({ index }: Workspace, files: readonly string[]): Map<string, string[]> {
  const awaiting = new Map<string, string[]>();
  for (const file of files) {
    const entry = index.get(file);
    const kernels = entry?.scan.kernelsDefined.filter(
      (name) => !entry.scan.hasMain || !index.launchersOf(name).has(file),
    );
    if (kernels?.length) awaiting.set(file, kernels);
  }
  return awaiting;
}
