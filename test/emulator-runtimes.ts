import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** For tests that name no cache of their own, in place of the user's. */
export const TEST_CACHE = fileURLToPath(new URL("../.vscode-test/cache", import.meta.url));
const SHARED = path.join(TEST_CACHE, "emulator", "runtimes");

/** The emulator's runtime is slow to compile and is kept by its content, so the caches of all tests share it. */
export function shareEmulatorRuntimes(cacheFolder: string) {
  for (const folder of [SHARED, path.join(cacheFolder, "emulator")])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  symlinkSync(SHARED, path.join(cacheFolder, "emulator", "runtimes"), "junction");
}
