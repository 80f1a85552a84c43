// code-server is VS Code's own workbench and extension host, with a browser for its window.
import { execa, execaNode } from "execa";
import path from "node:path";
import type { Page } from "playwright-core";
import { findOnPath } from "../../on-path";
import { findChromium, launchChromium } from "./browser";
import type { Sandbox } from "./sandbox";

export interface CodeServerOptions {
  /** Leave workspace trust on, so that the workspace opens restricted. */
  trust?: boolean;
  locale?: string;
  viewport?: { width: number; height: number };
}

export interface CodeServer {
  page: Page;
  /** Loads the sandbox's folder, or another `place`. The payload has entries such as `openFile`, each a path. */
  open(payload?: Record<string, string>, place?: Record<string, string>): Promise<void>;
  stop(): Promise<void>;
}

async function install(): Promise<string> {
  return (await execaNode("scripts/code-server.mjs", { ipc: false })).stdout;
}

/** Why tests in code-server cannot run here, if they cannot. Never a reason once code-server was asked for by name. */
export async function whyNoCodeServer(): Promise<string | undefined> {
  if (process.env.WARPWISE_TEST_EDITOR === "code-server") return undefined;
  if (process.platform === "win32") return "code-server does not run on Windows";
  if (!findChromium()) return "no Chromium on PATH";
  try {
    await install();
    return undefined;
  } catch {
    return findOnPath("micromamba") ? "micromamba could not install code-server" : "no code-server and no micromamba";
  }
}

export async function startCodeServer(sandbox: Sandbox, options: CodeServerOptions = {}): Promise<CodeServer> {
  const prefix = await install();
  const node = path.join(prefix, "bin", "node");
  const common = [
    path.join(prefix, "share", "code-server", "out", "node", "entry.js"),
    ...["--config", path.join(sandbox.root, "config.yaml")],
    ...["--user-data-dir", sandbox.userData, "--extensions-dir", sandbox.extensions],
  ];
  const env = { ...sandbox.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: sandbox.root, VSCODE_IPC_HOOK_CLI: undefined };
  await execa(node, [...common, "--install-extension", sandbox.vsix], { env });

  const flags = [
    ...["--bind-addr", "127.0.0.1:0", "--auth", "none"],
    ...["--disable-telemetry", "--disable-update-check", "--disable-proxy", "--disable-getting-started-override"],
    ...(options.trust ? [] : ["--disable-workspace-trust"]),
    ...(options.locale ? ["--locale", options.locale] : []),
  ];
  // Its own process group, so that stopping it ends the extension host and the terminals too.
  const server = execa(node, [...common, ...flags], { env, detached: true, reject: false, all: true });
  const stopServer = () => {
    try {
      process.kill(-server.pid!, "SIGKILL");
    } catch {
      // It has ended already.
    }
  };
  process.once("exit", stopServer);

  const host = await new Promise<string>((resolve, reject) => {
    let output = "";
    server.stdout.on("data", (chunk) => {
      const address = /listening on http:\/\/([\d.:]+)/.exec((output += chunk));
      if (address) resolve(address[1]);
    });
    void server.then(({ all }) => reject(new Error(`code-server ended before it listened:\n${all}`)));
  });

  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: options.viewport ?? { width: 1400, height: 900 } });
  page.setDefaultTimeout(90_000);
  return {
    page,
    async open(payload = {}, place = { folder: sandbox.workspace }) {
      const entries = Object.entries(payload).map(([key, file]) => [key, `vscode-remote://${host}${encodeURI(file)}`]);
      const query = Object.entries({ ...place, payload: JSON.stringify(entries) })
        .map(([key, value]) => `${key}=${encodeURIComponent(value)}`)
        .join("&");
      await page.goto(`http://${host}/?${query}`);
      await page.locator(".monaco-workbench .part.editor").waitFor();
    },
    async stop() {
      await browser.close();
      stopServer();
      process.off("exit", stopServer);
      await server;
    },
  };
}
