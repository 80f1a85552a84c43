import path from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../editor/messages";
import { Service } from "../editor/service";
import { requireKernelEditor } from "../language/documents";
import { deviceListing, listingLinesFor, type Listing } from "../../../toolchain/api";
import type { DeviceCompiler } from "./compiler";
import { DeviceProduct, requireCompiled } from "./device-code";
import { commentLine, joinListings, staleMark, type ListingPart } from "./listing-text";

const SCHEME = "warpwise-listing";

interface Shown {
  readonly uri: vscode.Uri;
  readonly product: DeviceProduct<ListingPart>;
  /** What its tab was last given. */
  text?: string;
}

function editorOf(uri: vscode.Uri): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri.toString());
}

function textOf({ parts, isFresh, failure }: DeviceProduct<ListingPart>): string {
  if (!parts) return commentLine(failure ?? "…");
  const { text } = joinListings(parts);
  return isFresh ? text : `${staleMark(failure)}\n${text}`;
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
  /** The first line says why, but may be scrolled out of sight. */
  private readonly fade = vscode.window.createTextEditorDecorationType({ opacity: "0.45" });

  constructor(private readonly compiler: DeviceCompiler) {
    super();
    this.hold(
      this.updates,
      this.mark,
      this.fade,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.updates.event,
        provideTextDocumentContent: (uri) => this.contentOf(uri),
      }),
      compiler.onDidChange(() => this.refresh()),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.link(textEditor)),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === SCHEME && this.refresh()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.forgetIfClosed(uri)),
    );
    compiler.follow(() => this.inView());
  }

  async open(language: Listing["language"]): Promise<void> {
    const editor = requireKernelEditor();
    const name = `/${path.parse(editor.document.fileName).name}.${language}`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path: name, query: editor.document.uri.toString() });
    await this.compiler.require(this.shownAt(uri, editor.document).product);
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.languages.setTextDocumentLanguage(document, SCHEME);
    const viewColumn = editorOf(uri)?.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(document, { viewColumn, preserveFocus: true, preview: false });
    this.link(editor);
  }

  private shownAt(uri: vscode.Uri, source: vscode.TextDocument): Shown {
    let shown = this.shown.get(uri.toString());
    if (shown?.product.document !== source) {
      const language = uri.path.endsWith(".sass") ? "sass" : "ptx";
      const product = new DeviceProduct<ListingPart>(source, async (system, request) => ({
        request,
        listing: requireCompiled(await deviceListing(system, request, language)).listing,
      }));
      this.shown.set(uri.toString(), (shown = { uri, product }));
    }
    return shown;
  }

  /** A tab may have outlived the window, or its source's tab. */
  private async reopen(uri: vscode.Uri): Promise<Shown> {
    const shown = this.shown.get(uri.toString());
    if (shown && !shown.product.document.isClosed) return shown;
    return this.shownAt(uri, await vscode.workspace.openTextDocument(vscode.Uri.parse(uri.query)));
  }

  private async contentOf(uri: vscode.Uri): Promise<string> {
    try {
      const shown = await this.reopen(uri);
      return (shown.text = textOf(shown.product));
    } catch (error) {
      return commentLine(messageOf(error));
    }
  }

  private async inView(): Promise<DeviceProduct[]> {
    const uris = vscode.window.visibleTextEditors
      .map(({ document }) => document.uri)
      .filter(({ scheme }) => scheme === SCHEME);
    const found = await Promise.all(uris.map((uri) => this.reopen(uri).catch(() => this.updates.fire(uri))));
    return found.flatMap((shown) => shown?.product ?? []);
  }

  private forgetIfClosed(uri: vscode.Uri): void {
    // A change of language closes a document and opens it again at once.
    setTimeout(() => {
      const isOpen = vscode.workspace.textDocuments.some((each) => each.uri.toString() === uri.toString());
      if (!isOpen) this.shown.delete(uri.toString());
      this.link(vscode.window.activeTextEditor);
    });
  }

  private refresh(): void {
    for (const { uri, product, text } of this.shown.values()) {
      if (text !== textOf(product)) this.updates.fire(uri);
      const editor = editorOf(uri);
      editor?.setDecorations(this.fade, product.isFresh ? [] : [new vscode.Range(1, 0, editor.document.lineCount, 0)]);
    }
    this.link(vscode.window.activeTextEditor);
  }

  /** A listing of an older text is linked to nothing, since its line numbers may be wrong. */
  private link(leader: vscode.TextEditor | undefined): void {
    for (const editor of vscode.window.visibleTextEditors) editor.setDecorations(this.mark, []);
    if (!leader) return;
    const { line } = leader.selection.active;
    for (const { uri, product } of this.shown.values()) {
      const { document: source, parts, isFresh } = product;
      const [sourceEditor, listingEditor] = [editorOf(source.uri), editorOf(uri)];
      if (!sourceEditor || !listingEditor || !parts || !isFresh) continue;
      const listing = joinListings(parts);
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
