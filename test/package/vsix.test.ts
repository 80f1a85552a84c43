import { listFiles, PackageManager } from "@vscode/vsce";
import { execaNode } from "execa";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";

const read = (file: string) => readFileSync(file, "utf8");
const files = await listFiles({ packageManager: PackageManager.None });

it("packages under 4 MB with no warning", async () => {
  const folder = mkdtempSync(path.join(os.tmpdir(), "warpwise-vsix-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const vsix = path.join(folder, "warpwise.vsix");
  const { all } = await execaNode("scripts/package.mjs", [vsix], { all: true, ipc: false });
  expect(all).not.toMatch(/\bwarning\b/i);
  expect(statSync(vsix).size).toBeLessThan(4_000_000);
  expect(await listFiles({ packageManager: PackageManager.None })).toContain("MANUAL.md");
  expect(read("MANUAL.md")).toBe(read("README.md"));
});

it("holds every file that the manifest and the README point to", () => {
  const named = (
    JSON.stringify({ ...JSON.parse(read("package.json")), bin: undefined }) + read("package.nls.json")
  ).matchAll(/"(?:\.\/)?((?:dist|media|schemas|snippets|syntaxes)\/[^"]+)"/g);
  const linked = read("README.md").matchAll(/\]\((docs\/[^)#]+\.\w+)/g);
  const wanted = [...named, ...linked].map((match) => match[1]);
  expect(wanted).toContain("media/icon.png");
  expect(files).toEqual(expect.arrayContaining(wanted));
});

it.for([
  "toolchain/tracer",
  "toolchain/emulator/host",
  "toolchain/emulator/device",
  "docs/rules",
  "l10n",
  "schemas",
  "templates",
])("holds all of %s", (folder) => {
  const inside = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(inside).not.toEqual([]);
  expect(files).toEqual(
    expect.arrayContaining(inside.map((entry) => path.join(entry.parentPath, entry.name).replaceAll("\\", "/"))),
  );
});

it("holds the emulator's CMake script, and the dev container of new projects", () => {
  expect(files).toEqual(
    expect.arrayContaining(["toolchain/emulator/build/emulator.cmake", "toolchain/emulator/devcontainer.json"]),
  );
});

it("holds no source, test or native module", () => {
  expect(files.filter((file) => /^(test|server|cli|node_modules)\/|\.(tsx?|node|map)$/.test(file))).toEqual([]);
});

it("gives the licence of what it bundles, and not of the tools that built it", () => {
  const notices = read("dist/THIRD-PARTY-NOTICES.txt");
  for (const name of ["execa", "preact", "tree-sitter-cuda", "web-tree-sitter", "vscode-languageclient"]) {
    expect(notices).toMatch(new RegExp(`^${name} [\\d.]+ \\(MIT\\)\\s+.*(Copyright|MIT License)`, "m"));
  }
  expect(notices).not.toMatch(/^(esbuild|vitest) /m);
});
