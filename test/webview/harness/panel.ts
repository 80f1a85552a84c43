// Loads the panel in Chromium as VS Code would: the same policy, theme variables and messages.
// themes.json holds the values that VS Code 1.114's four default themes give the variables that the panel uses.
import { build } from "esbuild";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Page } from "playwright-core";
import type { HostMessage, Init, PageMessage } from "../../../client/src/panel/protocol";
import { throughDoors } from "../../../scripts/through-doors.mjs";
import { launchChromium } from "../../vscode/harness/browser";
import themes from "./themes.json";

export type Theme = keyof typeof themes;
export const THEMES = Object.keys(themes) as Theme[];

export const FONT_VARIABLES = {
  "--vscode-font-family": 'system-ui, "Ubuntu", "Droid Sans", sans-serif',
  "--vscode-font-size": "13px",
  "--vscode-editor-font-family": '"Droid Sans Mono", monospace',
};

const HTML = `<!doctype html><html><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'self'; script-src 'nonce-panel'">
<link rel="stylesheet" href="/main.css"></head><body><script nonce="panel" src="/main.js"></script></body></html>`;

/** A page and what it is told after `init`. */
export interface Scene {
  page: Init["page"];
  messages: HostMessage[];
}

export interface Look {
  theme?: Theme;
  width?: number;
  scale?: number;
  language?: string;
  bundle?: Init["bundle"];
}

export interface Panel {
  page: Page;
  /** Uncaught errors and breaches of the content security policy. */
  errors: string[];
  post(...messages: HostMessage[]): Promise<void>;
  /** What the page has sent since this was last asked. */
  sent(): Promise<PageMessage[]>;
  setTheme(theme: Theme): Promise<void>;
}

export type Harness = Awaited<ReturnType<typeof startHarness>>;

/** Run from the root of the repository. One panel is open at a time. */
export async function startHarness() {
  const bundled = await build({
    entryPoints: ["client/webview/main.tsx"],
    bundle: true,
    write: false,
    outdir: "/",
    target: "es2022",
    plugins: [throughDoors],
  });
  const server = createServer(({ url = "/" }, response) => {
    const file = bundled.outputFiles.find(({ path }) => url !== "/" && path.endsWith(url.slice(1)));
    response.setHeader("Content-Type", !file ? "text/html" : url.endsWith("css") ? "text/css" : "text/javascript");
    response.end(file?.text ?? HTML);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const browser = await launchChromium();
  const pages = new Map<number, Page>();

  async function pageAt(scale: number) {
    if (!pages.has(scale)) {
      const page = await browser.newPage({ deviceScaleFactor: scale });
      await page.addInitScript(`{
        window.sent = [];
        window.acquireVsCodeApi = () => ({
          postMessage: (message) => sent.push(JSON.parse(JSON.stringify(message))),
          getState: () => window.viewState,
          setState: (state) => (window.viewState = state),
        });
      }`);
      pages.set(scale, page);
    }
    return pages.get(scale)!;
  }

  async function open(
    scene: Scene,
    { theme = "dark", width = 300, scale = 1, language = "en", bundle }: Look = {},
  ): Promise<Panel> {
    const page = await pageAt(scale);
    const errors: string[] = [];
    page.removeAllListeners("pageerror").on("pageerror", (error) => errors.push(error.message));
    page.removeAllListeners("console").on("console", (line) => line.type() === "error" && errors.push(line.text()));
    await page.mouse.move(0, 0);
    await page.setViewportSize({ width, height: 700 });
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    const isInEditor = width > 600;
    const panel: Panel = {
      page,
      errors,
      // As text, which is also how VS Code carries messages, and far quicker for a large report.
      post: (...messages) =>
        page.evaluate(async (text) => {
          for (const data of JSON.parse(text)) window.dispatchEvent(new MessageEvent("message", { data }));
          await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
        }, JSON.stringify(messages)),
      sent: () => page.evaluate("sent.splice(0)"),
      setTheme: (name) =>
        page.evaluate(
          ({ name, variables, isInEditor }) => {
            const { style } = document.documentElement;
            style.cssText = "";
            for (const [variable, value] of Object.entries(variables)) style.setProperty(variable, value);
            style.background = `var(--vscode-${isInEditor ? "editor" : "sideBar"}-background)`;
            document.body.className = `vscode-${name}${name === "high-contrast-light" ? " vscode-high-contrast" : ""}`;
          },
          { name, variables: { ...themes[name], ...FONT_VARIABLES }, isInEditor },
        ),
    };
    await panel.setTheme(theme);
    const greeting = await panel.sent();
    if (greeting[0]?.type !== "ready") throw new Error(`The page did not say that it is ready. ${errors.join(" ")}`);
    await panel.post({ type: "init", page: scene.page, language, bundle, isInEditor }, ...scene.messages);
    return panel;
  }

  async function close() {
    await browser.close();
    server.close();
  }
  return { open, close, browser };
}
