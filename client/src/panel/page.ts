import { randomBytes } from "node:crypto";
import * as vscode from "vscode";
import { tellError } from "../editor/messages";
import { Service } from "../editor/service";
import type { HostMessage, PageMessage, PageName } from "./protocol";
import { answerCommonMessage } from "./requests";

type Surface = vscode.WebviewView | vscode.WebviewPanel;

export interface PageContent {
  readonly name: PageName;
  readonly title: string;
  /** All that a page that has just loaded needs. */
  state(): HostMessage[];
  /** Messages that only this page sends. */
  answer?(message: PageMessage): unknown;
}

function html(webview: vscode.Webview, folder: vscode.Uri, name: PageName): string {
  const nonce = randomBytes(16).toString("hex");
  const address = (file: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, file)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html data-page="${name}">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${address("webview.css")}">
  </head>
  <body><script nonce="${nonce}" src="${address("webview.js")}"></script></body>
</html>`;
}

/** One page of the panel, in the side bar and in at most one editor tab. Changes when it is shown or hidden. */
export class Page extends Service {
  private view?: vscode.WebviewView;
  private tab?: vscode.WebviewPanel;

  constructor(
    private readonly root: vscode.Uri,
    private readonly content: PageContent,
  ) {
    super();
    this.hold(
      vscode.window.registerWebviewViewProvider(`warpwise.${content.name}View`, {
        resolveWebviewView: (view) => this.fillView(view),
      }),
      vscode.window.registerWebviewPanelSerializer(`warpwise.${content.name}`, {
        deserializeWebviewPanel: (tab) => Promise.resolve(this.fillTab(tab)),
      }),
    );
  }

  get isVisible(): boolean {
    return Boolean(this.view?.visible || this.tab?.visible);
  }

  /** A hidden page is thrown away, and asks for everything when it comes back. */
  post(message: HostMessage): void {
    for (const surface of [this.view, this.tab]) if (surface?.visible) void surface.webview.postMessage(message);
  }

  async show(preserveFocus = false): Promise<void> {
    if (this.tab?.visible) this.tab.reveal(undefined, preserveFocus);
    else if (this.view) this.view.show(preserveFocus);
    else await vscode.commands.executeCommand(`warpwise.${this.content.name}View.focus`, { preserveFocus });
  }

  /** In a column of its own, the page leaves the keyboard where it is. */
  openInEditor(viewColumn = vscode.ViewColumn.Active): void {
    const preserveFocus = viewColumn !== vscode.ViewColumn.Active;
    const { name, title } = this.content;
    if (this.tab) this.tab.reveal(this.tab.visible ? undefined : viewColumn, preserveFocus);
    else this.fillTab(vscode.window.createWebviewPanel(`warpwise.${name}`, title, { viewColumn, preserveFocus }));
  }

  private fillView(view: vscode.WebviewView): void {
    this.view = view;
    view.onDidChangeVisibility(() => this.changed());
    this.fill(view, () => (this.view = undefined));
  }

  private fillTab(tab: vscode.WebviewPanel): void {
    this.tab?.dispose();
    this.tab = tab;
    tab.iconPath = vscode.Uri.joinPath(this.root, "media", "icon.png");
    tab.onDidChangeViewState(() => this.changed());
    this.fill(tab, () => (this.tab = undefined));
  }

  private fill(surface: Surface, forget: () => void): void {
    const folder = vscode.Uri.joinPath(this.root, "dist");
    const { webview } = surface;
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [folder] };
    webview.onDidReceiveMessage((message: PageMessage) => this.answer(surface, message).catch(tellError));
    webview.html = html(webview, folder, this.content.name);
    surface.onDidDispose(() => {
      forget();
      this.changed();
    });
    this.changed();
  }

  private async answer(surface: Surface, message: PageMessage): Promise<void> {
    const page = this.content.name;
    if (message.type !== "ready") {
      await answerCommonMessage(page, message);
      await this.content.answer?.(message);
      return;
    }
    const isInEditor = surface === this.tab;
    const init = { type: "init", page, language: vscode.env.language, bundle: vscode.l10n.bundle, isInEditor } as const;
    for (const each of [init, ...this.content.state()]) void surface.webview.postMessage(each);
  }
}
