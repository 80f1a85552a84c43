import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../editor/messages";
import { Service } from "../editor/service";
import { trustedSystem } from "../editor/trust";
import { requireKernelEditor } from "../language/documents";
import type { LanguageServer } from "../language/server";
import { deviceListing, listingLinesFor, type Listing } from "../../../toolchain/api";
import { compileWithProgress, deviceCodeRequest, PAUSE_MS, requireCompiled } from "./device-code";

const SCHEME = "warpwise-listing";

interface Shown {
  readonly uri: vscode.Uri;
  readonly source: vscode.TextDocument;
  /** Of the source, when it was compiled. */
  readonly version: number;
  readonly listing: Listing;
}

function editorOf(uri: vscode.Uri): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri.toString());
}

/** PTX and SASS beside the source. The cursor in either marks the lines that belong together in both. */
export class Listings extends Service {
  private readonly shown = new Map<string, Shown>();
  private readonly updates = new vscode.EventEmitter<vscode.Uri>();
  private readonly mark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground"),
    borderColor: new vscode.ThemeColor("focusBorder"),
    borderStyle: "solid",
    borderWidth: "0 0 0 2px",
    overviewRulerColor: new vscode.ThemeColor("focusBorder"),
  });
  private refreshing?: AbortController;
  private timer?: NodeJS.Timeout;

  constructor(private readonly server: LanguageServer) {
    super();
    this.hold(
      this.updates,
      this.mark,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.updates.event,
        provideTextDocumentContent: (uri) => this.shown.get(uri.toString())?.listing.text ?? this.restore(uri),
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.link(textEditor)),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refreshSoon()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.followEdit(document)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.forgetIfClosed(uri)),
      { dispose: () => this.cancel() },
    );
  }

  open(language: Listing["language"]): Promise<void> {
    return this.show(requireKernelEditor(), language);
  }

  async show(editor: vscode.TextEditor, language: Listing["language"]): Promise<void> {
    const source = editor.document;
    const name = `/${path.parse(source.fileName).name}.${language}`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: name, query: source.uri.toString() });
    await compileWithProgress((signal) => this.compile(uri, source, signal));
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.languages.setTextDocumentLanguage(document, SCHEME);
    const viewColumn = editorOf(uri)?.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(document, { viewColumn, preserveFocus: true, preview: false });
    this.link(editor);
  }

  private async compile(uri: vscode.Uri, source: vscode.TextDocument, signal: AbortSignal): Promise<Listing> {
    const { version } = source;
    const language = uri.path.endsWith(".sass") ? "sass" : "ptx";
    const system = trustedSystem();
    const request = await deviceCodeRequest(this.server, source, signal);
    const { listing } = requireCompiled(await deviceListing(system, request, language));
    this.shown.set(uri.toString(), { uri, source, version, listing });
    this.updates.fire(uri);
    return listing;
  }

  /** For a tab that outlived the window. */
  private async restore(uri: vscode.Uri): Promise<string> {
    try {
      const source = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri.query));
      return (await this.compile(uri, source, new AbortController().signal)).text;
    } catch (error) {
      return `// ${messageOf(error)}`;
    }
  }

  private forgetIfClosed(uri: vscode.Uri): void {
    // A change of language closes a document and opens it again at once.
    setTimeout(() => {
      const isOpen = vscode.workspace.textDocuments.some((each) => each.uri.toString() === uri.toString());
      if (!isOpen) this.shown.delete(uri.toString());
      this.link(vscode.window.activeTextEditor);
    });
  }

  private followEdit(document: vscode.TextDocument): void {
    const isSource = [...this.shown.values()].some(({ source }) => source === document);
    if (isSource) this.refreshSoon();
    if (isSource || document.uri.scheme === SCHEME) this.link(vscode.window.activeTextEditor);
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.refreshing?.abort();
  }

  private refreshSoon(): void {
    this.cancel();
    const { signal } = (this.refreshing = new AbortController());
    this.timer = setTimeout(() => void this.refresh(signal), PAUSE_MS);
  }

  private async refresh(signal: AbortSignal): Promise<void> {
    for (const { uri, source, version } of [...this.shown.values()]) {
      if (source.version === version || !editorOf(uri)) continue;
      await this.compile(uri, source, signal).catch(() => {
        const message = l10n.t("The source does not compile now, so the listing is stale.");
        if (!signal.aborted) vscode.window.setStatusBarMessage(`$(warning) ${message}`, 5000);
      });
    }
  }

  /** A listing of an older text is linked to nothing, since its line numbers may be wrong. */
  private link(leader: vscode.TextEditor | undefined): void {
    for (const editor of vscode.window.visibleTextEditors) editor.setDecorations(this.mark, []);
    if (!leader) return;
    const { line } = leader.selection.active;
    for (const { uri, source, version, listing } of this.shown.values()) {
      const [sourceEditor, listingEditor] = [editorOf(source.uri), editorOf(uri)];
      if (!sourceEditor || !listingEditor || source.version !== version) continue;
      const sourceLine = leader === listingEditor ? listing.sourceLines[line] : leader.document === source && line + 1;
      const listingLines = sourceLine ? listingLinesFor(listing, sourceLine) : [];
      if (!sourceLine || listingLines.length === 0) continue;
      this.markLines(sourceEditor, [sourceLine], leader === listingEditor);
      this.markLines(listingEditor, listingLines, leader !== listingEditor);
    }
  }

  private markLines(editor: vscode.TextEditor, lines: readonly number[], isFollowing: boolean): void {
    const ranges = lines.map((line) => new vscode.Range(line - 1, 0, line - 1, 0));
    editor.setDecorations(this.mark, ranges);
    if (isFollowing && ranges[0]) editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}
