import { execa } from "execa";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

/** What nvcc says it would run, which names its include folder; undefined where there is no nvcc. */
const plan = await execa("nvcc", ["--dryrun", "-c", "x.cu"], { reject: false });

export const hasNvcc = plan.exitCode === 0;
export const NO_NVCC = "nvcc is not on PATH";
export const includeFolder = /INCLUDES="-I([^"]+)"/.exec(plan.stderr ?? "")?.[1] ?? "";

export function scratchFolder() {
  const folder = mkdtempSync(path.join(os.tmpdir(), "warpwise-content-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Builds source text, and gives the output's path. Fails with the compiler's messages. */
export async function compile(source: string, flags: string[], name = "input.cu") {
  const folder = scratchFolder();
  writeFileSync(path.join(folder, name), source);
  await execa("nvcc", [...flags, name, "-o", "output"], { cwd: folder });
  return path.join(folder, "output");
}

export function readTable(file: string) {
  const [names, ...rows] = readFileSync(file, "utf8")
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split("\t"));
  return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index]])));
}
