import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import type { DocumentKernel, InspectionOptions, Picture } from "../../../server/src/api";
import { currentCudaEditor, isCuda, requireCudaEditor, reveal } from "../editor/documents";
import { Service } from "../editor/service";
import type { Resources } from "../kernels/resources";
import type { LanguageServer } from "../language/server";
import { Page } from "./page";
import type { KernelResources, WarpState } from "./warp-state";

/** Long enough to skip the places that a held arrow key passes. */
const DELAY_MS = 60;

interface Spot {
  readonly document: vscode.TextDocument;
  readonly offset: number;
}

function offsetAfter(offset: number, changes: readonly vscode.TextDocumentContentChangeEvent[]): number {
  return changes.reduce((moved, { rangeOffset, rangeLength, text }) => {
    if (moved <= rangeOffset) return moved;
    return moved < rangeOffset + rangeLength ? rangeOffset : moved + text.length - rangeLength;
  }, offset);
}

const holds = ({ range }: DocumentKernel, line: number): boolean => range.start.line <= line && line <= range.end.line;

/**
 * Draws the access or launch at the cursor. When the cursor leaves it the picture stays with it, so that an edit to
 * the index, lines above, shows at once.
 */
export class WarpPage extends Service {
  readonly page: Page;
  private state: WarpState = { isStale: false };
  private anchor?: Spot;
  /** What the user changed holds until the cursor goes to another kernel. */
  private inspection?: { readonly kernel?: string; readonly options: InspectionOptions };
  private asking?: vscode.CancellationTokenSource;
  private timer?: NodeJS.Timeout;

  constructor(
    root: vscode.Uri,
    private readonly server: LanguageServer,
    private readonly resources: Resources,
  ) {
    super();
    this.page = new Page(root, {
      name: "warp",
      title: l10n.t("Warp View"),
      state: () => [{ type: "warp", state: this.state }],
      answer: (message) => message.type === "inspect" && this.inspect(message.options),
    });
    const redraw = (): void => this.redrawSoon();
    this.hold(
      this.page,
      ...[this.page, server, resources].map((source) => source.onDidChange(redraw)),
      vscode.window.onDidChangeActiveTextEditor(redraw),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => isCuda(textEditor.document) && redraw()),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
      { dispose: () => clearTimeout(this.timer) },
    );
  }

  /** Beside the editor, where there is room for it, unless it is in view already. */
  show(): void {
    if (!this.page.isVisible) this.openBesideSource();
  }

  openBesideSource(): void {
    const source = currentCudaEditor()?.viewColumn;
    this.page.openInEditor(source ? source + 1 : vscode.ViewColumn.Beside);
  }

  async showOccupancy(file?: vscode.Uri, kernel?: vscode.Position): Promise<void> {
    if (file && kernel) await reveal(file, kernel);
    const { document, selection } = requireCudaEditor();
    const kernels = await this.server.kernelsIn(document);
    if (!kernels.some((each) => holds(each, selection.active.line))) {
      throw new Error(l10n.t("Put the cursor in a kernel first."));
    }
    await this.resources.require(document);
    this.anchor = undefined;
    this.show();
    this.redrawSoon();
  }

  private inspect(options: InspectionOptions): void {
    this.inspection = { kernel: this.state.picture?.kernel, options };
    this.redrawSoon();
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (this.anchor?.document === document) {
      this.anchor = { document, offset: offsetAfter(this.anchor.offset, contentChanges) };
    }
    if (isCuda(document)) this.redrawSoon();
  }

  private redrawSoon(): void {
    clearTimeout(this.timer);
    this.asking?.cancel();
    if (!this.page.isVisible) return;
    const { token } = (this.asking = new vscode.CancellationTokenSource());
    this.timer = setTimeout(() => void this.redraw(token), DELAY_MS);
  }

  private async redraw(token: vscode.CancellationToken): Promise<void> {
    const editor = currentCudaEditor();
    const cursor = editor && { document: editor.document, offset: editor.document.offsetAt(editor.selection.active) };
    const found = (await this.pictureAt(cursor, token)) ?? (await this.pictureAt(this.anchor, token));
    const resources = editor && (await this.resourcesAt(editor, found?.picture, token));
    if (token.isCancellationRequested) return;

    if (found) {
      const { document, offset } = (this.anchor = found.spot);
      const { line, character } = document.positionAt(offset);
      const source = { file: document.fileName, line: line + 1, column: character + 1 };
      if (found.picture.kernel !== this.inspection?.kernel) this.inspection = undefined;
      this.state = { picture: found.picture, source, resources, isStale: false };
    } else {
      this.state = this.anchor ? { ...this.state, resources, isStale: true } : { resources, isStale: false };
    }
    this.page.post({ type: "warp", state: this.state });
  }

  private async pictureAt(
    spot: Spot | undefined,
    token: vscode.CancellationToken,
  ): Promise<{ spot: Spot; picture: Picture } | undefined> {
    if (!spot || spot.document.isClosed) return undefined;
    const { line, character } = spot.document.positionAt(spot.offset);
    const params = { textDocument: { uri: spot.document.uri.toString() }, position: { line, character } };
    const ask = async (options?: InspectionOptions): Promise<Picture | undefined> => {
      const result = await this.server
        .request("warpwise/picture", { ...params, options }, token)
        .catch(() => undefined);
      return result?.picture && !result.isUnreadable ? result.picture : undefined;
    };
    const { inspection } = this;
    let picture = await ask(inspection?.options);
    if (picture && inspection && picture.kernel !== inspection.kernel) picture = await ask();
    return picture && { spot, picture };
  }

  private async resourcesAt(
    { document, selection }: vscode.TextEditor,
    picture: Picture | undefined,
    token: vscode.CancellationToken,
  ): Promise<KernelResources | undefined> {
    const kernels = await this.server.kernelsIn(document, token);
    const kernel =
      kernels.find((each) => holds(each, selection.active.line)) ??
      kernels.find(({ name }) => name === picture?.kernel);
    const figures = kernel && this.resources.figuresOf(document, kernel);
    if (!kernel || !figures) return undefined;
    const { arch, sharedBytes } = figures;
    const blockSize = kernel.isBlockAssumed ? undefined : figures.blockSize;
    return { kernel: kernel.name, arch, registers: figures.resources.registers, sharedBytes, blockSize };
  }
}
