// The cache holds copies of sources, macros' values and the arguments of runs, so it is for its user's eyes alone.
// Windows keeps a profile private by itself.
import { chmodSync, readdirSync, statSync } from "node:fs";
import path from "node:path";

const PARTS =
  /^(?:builds|cmake|device-code|driver|emulat\w+|extensions|history|make|msvc|projects|runs|scratch|smoke-test\.cu|tracer)$/;
const OWNER_ONLY = 0o700;
const OTHERS = 0o077;
const STICKY = 0o1000;

function close(entry: string): void {
  const { mode } = statSync(entry);
  if (mode & OTHERS && !(mode & STICKY)) chmodSync(entry, mode & OWNER_ONLY);
}

/** WARPWISE_CACHE_DIR may name a folder that holds other things, even /tmp. Then only Warpwise's parts are closed. */
export function closeCache(folder: string, isOwn: boolean): void {
  if (process.platform === "win32") return;
  try {
    const names = readdirSync(folder);
    const parts = names.filter((name) => PARTS.test(name));
    if (isOwn || parts.length === names.length) close(folder);
    for (const part of parts) close(path.join(folder, part));
  } catch {
    // It does not exist yet, or it is another user's.
  }
}
