import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

const SHARED = fileURLToPath(new URL("../.vscode-test/emulator-runtimes", import.meta.url));

/** The emulator's runtime is slow to compile and is kept by its content, so the caches of all tests share it. */
export function shareEmulatorRuntimes(cacheFolder: string) {
  for (const folder of [SHARED, path.join(cacheFolder, "emulator")])
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  symlinkSync(SHARED, path.join(cacheFolder, "emulator", "runtimes"), "junction");
}
