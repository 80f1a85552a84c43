// Runs test/vscode/suite inside the extension host of a real VS Code that has the packaged extension installed.
import { downloadAndUnzipVSCode, runTests, runVSCodeCommand } from "@vscode/test-electron";
import { build } from "esbuild";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "../suite/outcome";
import { startCodeServer, whyNoCodeServer } from "./code-server";
import { writeNew, type Sandbox } from "./sandbox";

const LONGEST_SUITE_MS = 15 * 60_000;

export type Editor = { kind: "desktop" | "code-server" } | { kind: "none"; reason: string };

/** Desktop VS Code where there is a screen and it can be downloaded; code-server otherwise. */
export async function chooseEditor(): Promise<Editor> {
  const named = process.env.WARPWISE_TEST_EDITOR;
  if (named === "desktop" || named === "code-server") return { kind: named };
  const hasScreen = process.platform !== "linux" || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);
  if (hasScreen && (await downloadAndUnzipVSCode().catch(() => undefined))) return { kind: "desktop" };
  const reason = await whyNoCodeServer();
  return reason ? { kind: "none", reason: `no desktop VS Code, and ${reason}` } : { kind: "code-server" };
}

/** VS Code runs tests only for an extension under development, so an empty one carries them. */
async function buildDriver(sandbox: Sandbox) {
  const folder = path.join(sandbox.root, "driver");
  const manifest = { name: "driver", publisher: "tests", version: "1.0.0", engines: { vscode: "^1.91.0" } };
  writeNew(path.join(folder, "package.json"), JSON.stringify({ ...manifest, main: "suite.js", activationEvents: [] }));
  const outfile = path.join(folder, "suite.js");
  await build({
    entryPoints: ["test/vscode/suite/index.ts"],
    outfile,
    bundle: true,
    platform: "node",
    external: ["vscode"],
    logLevel: "error",
  });
  return { extensionDevelopmentPath: folder, extensionTestsPath: outfile };
}

export async function runMochaSuite(kind: "desktop" | "code-server", sandbox: Sandbox): Promise<Outcome[]> {
  const driver = await buildDriver(sandbox);
  const results = path.join(sandbox.root, "outcomes.json");
  Object.assign(sandbox.env, { WARPWISE_TEST_OUTCOMES: results, WARPWISE_TEST_CHECKOUT: process.cwd() });
  // Two roots from the start: adding a second to a lone folder would restart the extension host.
  const second = path.dirname(writeNew(path.join(sandbox.root, "second", "README.txt"), ""));
  const folders = [sandbox.workspace, second].map((folder) => ({ path: folder }));
  const workspace = writeNew(path.join(sandbox.root, "both.code-workspace"), JSON.stringify({ folders }));

  if (kind === "desktop") {
    const profile = [`--user-data-dir=${sandbox.userData}`, `--extensions-dir=${sandbox.extensions}`];
    await runVSCodeCommand([...profile, "--install-extension", sandbox.vsix]);
    await runTests({ ...driver, extensionTestsEnv: sandbox.env, launchArgs: [workspace, ...profile] });
  } else {
    const editor = await startCodeServer(sandbox);
    try {
      await editor.open(driver, { workspace });
      const deadline = Date.now() + LONGEST_SUITE_MS;
      while (!existsSync(results) && Date.now() < deadline) await sleep(200);
    } finally {
      await editor.stop();
    }
  }
  if (!existsSync(results)) throw new Error("The suite in VS Code did not finish.");
  return JSON.parse(readFileSync(results, "utf8"));
}
