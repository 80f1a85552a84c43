// The compiler and the linker search folders for names. What they read is known afterwards, but a file that appears
// where they looked in vain changes the program too. So the cache repeats each search.
import type { System } from "../system/system";

export interface Lookup {
  readonly folders: readonly string[];
  /** Relative, with either slash. */
  readonly names: readonly string[];
}

/** In lower case, so that a file system that ignores case hides nothing. The key "" marks the end of a name. */
type NameTree = Map<string, NameTree>;

function treeOf(names: readonly string[]): NameTree {
  const root: NameTree = new Map();
  for (const name of names) {
    let tree = root;
    for (const part of [
      ...name
        .toLowerCase()
        .split(/[\\/]/)
        .filter((each) => each && each !== "."),
      "",
    ]) {
      if (!tree.has(part)) tree.set(part, new Map());
      tree = tree.get(part)!;
    }
  }
  return root;
}

/** Every name that exists in any of the folders. It lists folders, which are far fewer than folders times names. */
export async function resultOf(system: System, { folders, names }: Lookup): Promise<string[]> {
  const found: string[] = [];
  const visit = async (folder: string, tree: NameTree): Promise<void> => {
    const entries = [...(await system.files.list(folder)), ".."];
    await Promise.all(
      entries.map(async (entry) => {
        const below = tree.get(entry.toLowerCase());
        if (!below) return;
        // Not joined: ".." after a linked folder leads out of the link's target.
        const path = folder + system.path.sep + entry;
        if (below.has("")) found.push(path);
        if (below.size > Number(below.has(""))) await visit(path, below);
      }),
    );
  };
  const tree = treeOf(names);
  await Promise.all([...new Set(folders)].map((folder) => visit(folder, tree)));
  return found.sort();
}

/** Each name by which an #include can have reached this file. */
export function spellingsOf(path: string): string[] {
  const parts = path.split(/[\\/]/).filter(Boolean);
  return parts.map((_, start) => parts.slice(start).join("/"));
}
