// When only part of a project is checked, the launches of its kernels may be in the rest.
import path from "node:path";
import { discover } from "./discovery";
import type { Steps } from "./slices";
import type { Workspace } from "./workspace";

/** Keeps the search short where the root turns out to be a home folder. */
const MAX_ENTRIES = 5000;

/**
 * Indexes the files of the project, or else of the same folder, that mention one of these files or its kernels.
 * Pauses after each file.
 */
export function* indexSurroundings(
  { index, projects, sources }: Workspace,
  kernelsByFile: ReadonlyMap<string, readonly string[]>,
): Steps {
  const words = new Set([...kernelsByFile].flatMap(([file, kernels]) => [path.parse(file).name, ...kernels]));
  const mention = new RegExp(`\\b(?:${[...words].map((word) => word.replace(/\W/g, ".")).join("|")})\\b`);
  const roots = new Map<string, { isShallow: boolean }>();
  for (const file of kernelsByFile.keys()) {
    const root = projects.rootOf(file);
    if (!roots.has(path.dirname(file))) roots.set(path.dirname(file), { isShallow: true });
    if (root) roots.set(root, { isShallow: false });
  }

  for (const [root, { isShallow }] of roots) {
    let entries = 0;
    for (const found of discover(root, { isShallow, isExcluded: (file) => projects.isExcluded(file) })) {
      if (++entries > MAX_ENTRIES) break;
      if (found.kind === "file" && !index.get(found.file)) {
        const loaded = sources.peek(found.file);
        if (loaded.kind === "read" && mention.test(loaded.file.text)) yield* index.add(found.file);
      }
      yield;
    }
  }
}

/** Of each file, the kernels that it does not launch itself. */
export function kernelsAwaitingLaunch({ index }: Workspace, files: readonly string[]): Map<string, string[]> {
  const awaiting = new Map<string, string[]>();
  for (const file of files) {
    const kernels = index.get(file)?.scan.kernelsDefined.filter((name) => !index.launchersOf(name).has(file)) ?? [];
    if (kernels.length > 0) awaiting.set(file, kernels);
  }
  return awaiting;
}
