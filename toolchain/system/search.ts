import { foldersIn } from "./environment";
import type { Environment, System } from "./system";

export async function isFile(system: System, path: string): Promise<boolean> {
  return (await system.files.stat(path))?.kind === "file";
}

export async function isFolder(system: System, path: string): Promise<boolean> {
  return (await system.files.stat(path))?.kind === "folder";
}

async function those(paths: readonly string[], test: (path: string) => Promise<boolean>): Promise<string[]> {
  const distinct = [...new Set(paths)];
  const passed = await Promise.all(distinct.map(test));
  return distinct.filter((_, index) => passed[index]);
}

export function existingFolders(system: System, paths: readonly string[]): Promise<string[]> {
  return those(paths, (path) => isFolder(system, path));
}

/** The first of `folders` that holds the file `name`, joined to it. */
export async function findFile(system: System, folders: readonly string[], name: string): Promise<string | undefined> {
  const paths = folders.map((folder) => system.path.join(folder, name));
  return (await those(paths, (path) => isFile(system, path)))[0];
}

/** The entries of `folder` whose names match, as paths, with higher version numbers first. */
export async function entriesMatching(system: System, folder: string, pattern: RegExp): Promise<string[]> {
  const names = (await system.files.list(folder)).filter((name) => pattern.test(name));
  return names
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .map((name) => system.path.join(folder, name));
}

/** Relative entries are left out: they would run programs from whatever folder is open. */
export function pathFolders(system: System, env: Environment = system.env): string[] {
  return foldersIn(system, "PATH", env).filter((folder) => system.path.isAbsolute(folder));
}

/** Every program called `name` (without ".exe") in `folders`, in their order. */
export function findPrograms(system: System, name: string, folders: readonly string[]): Promise<string[]> {
  const names = system.platform === "windows" ? [`${name}.exe`, `${name}.bat`, `${name}.cmd`] : [name];
  const paths = folders.flatMap((folder) => names.map((each) => system.path.join(folder, each)));
  return those(paths, async (path) => {
    const status = await system.files.stat(path);
    return status?.kind === "file" && status.executable;
  });
}

export async function findProgram(
  system: System,
  name: string,
  folders: readonly string[] = pathFolders(system),
): Promise<string | undefined> {
  return (await findPrograms(system, name, folders))[0];
}

export function isInside(system: System, folder: string, path: string): boolean {
  const relative = system.path.relative(folder, path);
  return relative.split(system.path.sep)[0] !== ".." && !system.path.isAbsolute(relative);
}

/** From `folder` up to its repository's root, short of folders that other things share. */
export async function enclosingFolders(system: System, folder: string): Promise<string[]> {
  const { path } = system;
  const folders = [folder];
  for (let current = folder; !(await system.files.stat(path.join(current, ".git")));) {
    const parent = path.dirname(current);
    if ([system.home, system.tempFolder].includes(current)) break;
    if ([system.home, system.tempFolder, path.dirname(parent)].includes(parent)) break;
    folders.push((current = parent));
  }
  return folders;
}

/** The shared libraries that exist only with a version in their name, such as { cupti: "libcupti.so.13" }. */
export async function versionedLibraries(system: System, folders: readonly string[]): Promise<Record<string, string>> {
  const files = (await Promise.all(folders.map((folder) => system.files.list(folder)))).flat();
  return Object.fromEntries(
    files.flatMap((file) => {
      const name = /^lib([\w-]+)\.so\.\d+(?:\.\d+)?$/.exec(file)?.[1];
      return name && !files.includes(`lib${name}.so`) ? [[name, file]] : [];
    }),
  );
}

/** The first of `folders` that holds the library `name` in a form that can be linked, joined to its file. */
export async function findLibrary(
  system: System,
  folders: readonly string[],
  name: string,
): Promise<string | undefined> {
  if (system.platform === "windows") return findFile(system, folders, `${name}.lib`);
  const plain = await findFile(system, folders, `lib${name}.so`);
  const versioned = plain ? undefined : (await versionedLibraries(system, folders))[name];
  return versioned ? findFile(system, folders, versioned) : plain;
}
