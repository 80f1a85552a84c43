import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import type { DocumentKernel, InspectionOptions, Picture } from "../../../server/src/api";
import { reveal } from "../editor/documents";
import { Service } from "../editor/service";
import type { DeviceCompiler } from "../kernels/compiler";
import type { Measurements } from "../kernels/measurements";
import type { Resources } from "../kernels/resources";
import { isAnalysed, kernelEditor, requireKernelEditor } from "../language/documents";
import { toRange } from "../language/locations";
import { isCell, isPython } from "../language/python";
import type { LanguageServer } from "../language/server";
import { Page } from "./page";
import { occupancyOf } from "./warp-occupancy";
import type { WarpState } from "./warp-state";

/** Long enough to skip the places that a held arrow key passes. */
const DELAY_MS = 60;

interface Spot {
  readonly document: vscode.TextDocument;
  readonly offset: number;
}

interface Drawn {
  readonly spot: Spot;
  readonly picture: Picture;
}

export interface WarpSources {
  readonly server: LanguageServer;
  readonly compiler: DeviceCompiler;
  readonly resources: Resources;
  readonly measurements: Measurements;
}

function offsetAfter(offset: number, changes: readonly vscode.TextDocumentContentChangeEvent[]): number {
  return changes.reduce((moved, { rangeOffset, rangeLength, text }) => {
    if (moved <= rangeOffset) return moved;
    return moved < rangeOffset + rangeLength ? rangeOffset : moved + text.length - rangeLength;
  }, offset);
}

function isFollowed(document: vscode.TextDocument): boolean {
  return isAnalysed(document) || isPython(document);
}

function cursorOf({ document, selection }: vscode.TextEditor): Spot {
  return { document, offset: document.offsetAt(selection.active) };
}

function holds({ range }: DocumentKernel, { document, offset }: Spot): boolean {
  const { line } = document.positionAt(offset);
  return range.start.line <= line && line <= range.end.line;
}

/**
 * Draws the access or launch at the cursor. While the cursor stays out of other kernels the picture stays too, so that
 * an edit to the index, lines above, shows at once.
 */
export class WarpPage extends Service {
  readonly page: Page;
  private state: WarpState = { isStale: false };
  private drawn?: Drawn;
  /** What the user changed holds until the cursor goes to another kernel. */
  private inspection?: { readonly kernel?: string; readonly options: InspectionOptions };
  /** So does the wish to see the chart first. */
  private chartRequest?: { readonly kernel: string; readonly id: number };
  private asking?: vscode.CancellationTokenSource;
  private timer?: NodeJS.Timeout;

  constructor(
    root: vscode.Uri,
    private readonly sources: WarpSources,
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
      ...[this.page, sources.server, sources.compiler, sources.measurements].map((each) => each.onDidChange(redraw)),
      vscode.window.onDidChangeActiveTextEditor(redraw),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => isFollowed(textEditor.document) && redraw()),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
      vscode.workspace.onDidCloseTextDocument(redraw),
      { dispose: () => clearTimeout(this.timer) },
    );
  }

  /** Beside the editor, where there is room for it, unless it is in view already. */
  show(): void {
    this.chartRequest = undefined;
    if (this.page.isVisible) this.redrawSoon();
    else this.openBesideSource();
  }

  openBesideSource(): void {
    const source = kernelEditor()?.viewColumn;
    this.page.openInEditor(source ? source + 1 : vscode.ViewColumn.Beside);
  }

  async showOccupancy(file?: vscode.Uri, position?: vscode.Position): Promise<void> {
    if (file && position) await reveal(file, position);
    const cursor = cursorOf(requireKernelEditor());
    const kernel = (await this.kernelAt(cursor))?.name ?? (await this.pictureAt(cursor))?.picture.kernel;
    if (!kernel) throw new Error(l10n.t("Put the cursor in a kernel first."));
    await this.sources.resources.require(cursor.document);
    this.chartRequest = { kernel, id: Date.now() };
    // The side bar's view may be a few lines high.
    this.openBesideSource();
    this.redrawSoon();
  }

  private inspect(options: InspectionOptions): void {
    this.inspection = { kernel: this.state.picture?.kernel, options };
    this.redrawSoon();
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (this.drawn?.spot.document === document) {
      this.drawn = { ...this.drawn, spot: { document, offset: offsetAfter(this.drawn.spot.offset, contentChanges) } };
    }
    if (isFollowed(document) && contentChanges.length > 0) this.redrawSoon();
  }

  private redrawSoon(): void {
    clearTimeout(this.timer);
    this.asking?.cancel();
    if (!this.page.isVisible) {
      // It must not come back with what has not been followed meanwhile.
      this.state = { isStale: false };
      return this.sources.resources.chart(undefined);
    }
    const { token } = (this.asking = new vscode.CancellationTokenSource());
    this.timer = setTimeout(() => void this.redraw(token), DELAY_MS);
  }

  private async redraw(token: vscode.CancellationToken): Promise<void> {
    const editor = kernelEditor();
    const cursor = editor && cursorOf(editor);
    const atCursor = await this.pictureAt(cursor, token);
    const kept = atCursor ? undefined : await this.stillMeant(cursor, token);
    const fresh = atCursor ?? (await this.pictureAt(kept?.spot, token));
    const drawn = fresh ?? kept;
    const spot = drawn?.spot ?? cursor;
    const kernel = spot && (await this.kernelAt(spot, token, drawn?.picture.kernel));
    const measured = fresh && (await this.measuredAt(fresh, token));
    if (token.isCancellationRequested) return;

    this.drawn = drawn;
    const picture = drawn?.picture;
    const name = picture?.kernel ?? kernel?.name;
    if (picture?.kernel !== this.inspection?.kernel) this.inspection = undefined;
    if (name && name !== this.chartRequest?.kernel) this.chartRequest = undefined;
    const { resources } = this.sources;
    resources.chart(name && spot && isAnalysed(spot.document) ? spot.document : undefined);
    const chartRequest = this.chartRequest?.id;
    const occupancy = spot && occupancyOf(resources, { document: spot.document, kernel, picture }, !!chartRequest);
    // A link names a file and a line, which do not lead to a cell.
    const at = drawn && !isCell(drawn.spot.document) ? drawn.spot.document.positionAt(drawn.spot.offset) : undefined;
    const source = drawn && at && { file: drawn.spot.document.fileName, line: at.line + 1, column: at.character + 1 };
    this.state = { picture, source, isStale: drawn !== fresh, measured, occupancy, chartRequest };
    this.page.post({ type: "warp", state: this.state });
  }

  /** The last picture, unless its file is gone from view or the cursor is in another kernel. */
  private async stillMeant(cursor: Spot | undefined, token: vscode.CancellationToken): Promise<Drawn | undefined> {
    const { drawn } = this;
    if (!drawn || drawn.spot.document.isClosed) return undefined;
    if (!cursor) return drawn;
    if (!vscode.window.visibleTextEditors.some(({ document }) => document === drawn.spot.document)) return undefined;
    const kernel = await this.kernelAt(cursor, token);
    if (!kernel || (cursor.document === drawn.spot.document && holds(kernel, drawn.spot))) return drawn;
    // A launch, or an access in a helper, lies outside its kernel. An overload's access lies in another.
    return kernel.name === drawn.picture.kernel && !(await this.kernelAt(drawn.spot, token)) ? drawn : undefined;
  }

  /** The kernel round the spot, or else the one of that name. */
  private async kernelAt(
    spot: Spot,
    token?: vscode.CancellationToken,
    name?: string,
  ): Promise<DocumentKernel | undefined> {
    const kernels = await this.sources.server.kernelsIn(spot.document, token);
    return kernels.find((each) => holds(each, spot)) ?? kernels.find((each) => each.name === name);
  }

  private async pictureAt(spot: Spot | undefined, token?: vscode.CancellationToken): Promise<Drawn | undefined> {
    if (!spot) return undefined;
    const { line, character } = spot.document.positionAt(spot.offset);
    const params = { textDocument: { uri: spot.document.uri.toString() }, position: { line, character } };
    const ask = async (options?: InspectionOptions): Promise<Picture | undefined> => {
      const result = await this.sources.server
        .request("warpwise/picture", { ...params, options }, token)
        .catch(() => undefined);
      return result?.picture && !result.isUnreadable ? result.picture : undefined;
    };
    const { inspection } = this;
    let picture = await ask(inspection?.options);
    if (picture && inspection && picture.kernel !== inspection.kernel) picture = await ask();
    return picture && { spot, picture };
  }

  private async measuredAt({ spot, picture }: Drawn, token: vscode.CancellationToken): Promise<WarpState["measured"]> {
    if (picture.kind !== "access" || picture.transactions !== null) return undefined;
    const position = spot.document.positionAt(spot.offset);
    const measured = await this.sources.measurements.in(spot.document, token, picture.kernel);
    return measured.find(
      ({ array, op, range }) => array === picture.array && op === picture.op && toRange(range).contains(position),
    )?.cost;
  }
}
