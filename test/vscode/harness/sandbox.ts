// A throw-away home for one editor: its settings, its extensions, a workspace, and the packaged extension.
import { execaNode } from "execa";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";

const QUIET_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  // Terminal text must be in the page to be read.
  "terminal.integrated.gpuAcceleration": "off",
};

export interface Sandbox {
  root: string;
  vsix: string;
  userData: string;
  extensions: string;
  workspace: string;
  /** For the editor's process, and so for everything that it starts. */
  env: Record<string, string>;
  /** Writes a file of the workspace and returns its path. */
  write(name: string, content: string | Buffer): string;
  remove(): void;
}

export async function createSandbox(settings: object = {}, workspaceName = "我的 kernels"): Promise<Sandbox> {
  const root = realpathSync(mkdtempSync(path.join(os.tmpdir(), "warpwise-")));
  const [vsix, userData, extensions, workspace] = ["warpwise.vsix", "user", "extensions", workspaceName].map((name) =>
    path.join(root, name),
  );
  writeNew(path.join(userData, "User", "settings.json"), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  mkdirSync(workspace);
  await execaNode("scripts/package.mjs", [vsix], { ipc: false });
  return {
    root,
    vsix,
    userData,
    extensions,
    workspace,
    // Without VSCODE_CLI the editor asks a login shell for its environment, and the PATH set here is lost.
    env: { WARPWISE_CACHE_DIR: path.join(root, "cache"), VSCODE_CLI: "1" },
    write: (name, content) => writeNew(path.join(workspace, name), content),
    remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 10, retryDelay: 200 }),
  };
}

export function writeNew(file: string, content: string | Buffer, mode?: number): string {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
  return file;
}
