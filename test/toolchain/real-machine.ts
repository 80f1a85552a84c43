// The machine that the tests run on, with a cache and source folders that are removed afterwards.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { afterAll, expect, type TestContext } from "vitest";
import type { BuildResult, BuiltProgram } from "../../toolchain/build/types";
import { selectToolkit } from "../../toolchain/find/toolkits";
import { nodeSystem } from "../../toolchain/system/node";
import { findProgram } from "../../toolchain/system/search";

export const ROOT = realpathSync(mkdtempSync(path.join(os.tmpdir(), "warpwise-test-")));
afterAll(() => rmSync(ROOT, { recursive: true, force: true }));

export function realSystem(env: Record<string, string | undefined> = {}) {
  return nodeSystem({ ...process.env, WARPWISE_CACHE_DIR: path.join(ROOT, "cache"), ...env });
}

export const MACHINE_TOOLKIT = process.platform === "linux" ? await selectToolkit(realSystem(), {}) : undefined;
export const NO_NVCC = "needs nvcc on Linux";
export const CUDA_12 = process.env.WARPWISE_TEST_CUDA12;
export const NO_CUDA_12 = "needs conda-forge's CUDA 12.4 in WARPWISE_TEST_CUDA12; see docs/contributing.md";

export const MINGW = await findProgram(realSystem(), "x86_64-w64-mingw32-g++-posix");
export const NO_MINGW = "needs MinGW (g++-mingw-w64-x86-64-posix)";

export function needs(context: TestContext, what: unknown, reason: string): void {
  if (!what) context.skip(reason);
}

/** Writes the files into a new folder, and gives a function that names them. */
export function folderWith(files: Record<string, string | Uint8Array>): (name?: string) => string {
  const folder = mkdtempSync(path.join(ROOT, "source-"));
  mkdirSync(path.join(folder, ".git"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return (name = "") => path.join(folder, name);
}

export function built(result: BuildResult): BuiltProgram {
  expect(result.status, result.status === "refused" ? result.explanation.cause : result.output).toBe("built");
  return result as BuiltProgram;
}

/** What the program prints. Test programs do that without a GPU. */
export function outputOf(result: BuildResult): string {
  return execFileSync(built(result).executable, { env: { PATH: process.env.PATH }, encoding: "utf8" });
}
