// nvcc pastes file names, with their links resolved, into shell commands of its own, and splits its options at commas.
// So it is given only names that mean nothing to a shell.
import * as l10n from "@vscode/l10n";
import { variable } from "../system/environment";
import type { System } from "../system/system";

export function isSafeForNvcc(system: System, absolutePath: string): boolean {
  return (system.platform === "windows" ? /^[A-Za-z]:[\w\\/.+~-]*$/ : /^\/[\w/.+-]*$/).test(absolutePath);
}

export async function resolvesSafely(system: System, path: string): Promise<boolean> {
  return isSafeForNvcc(system, path) && isSafeForNvcc(system, await system.files.realPath(path));
}

/** A plain name to call something made from `path`. */
export function safeStem(system: System, path: string): string {
  const stem = system.path
    .parse(path)
    .name.replace(/[^\w.+-]+/g, "_")
    .replace(/^[_.+-]+|[_.]+$/g, "");
  return stem.slice(0, 40) || "program";
}

/** A new, empty folder with a safe name: in the cache if that has one, else among the temporary files. */
export async function makeScratchFolder(system: System): Promise<string> {
  const { path } = system;
  const shared =
    system.platform === "windows" ? [variable(system, "ProgramData") ?? "C:\\ProgramData"] : ["/tmp", "/var/tmp"];
  for (const parent of [path.join(system.cacheFolder, "scratch"), system.tempFolder, ...shared]) {
    const folder = await makeSafeFolder(system, path.join(parent, "warpwise-"));
    if (folder) return folder;
  }
  throw new Error(l10n.t("There is no writable folder with a plain name to build in. Set WARPWISE_CACHE_DIR to one."));
}

/** A new folder whose path starts with `prefix`, unless that is unsafe or cannot be written. */
export async function makeSafeFolder(system: System, prefix: string): Promise<string | undefined> {
  if (!isSafeForNvcc(system, prefix)) return undefined;
  const folder = await system.files.makeUniqueFolder(prefix).catch(() => undefined);
  if (!folder || (await resolvesSafely(system, folder))) return folder;
  await system.files.remove(folder);
  return undefined;
}
