import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import { Service } from "../editor/service";
import { systemIfTrusted, trustedSystem } from "../editor/trust";
import { isAnalysed } from "../language/documents";
import type { LanguageServer } from "../language/server";
import { inputsOf, type DeviceProduct, type Inputs } from "./device-code";

/** How long typing must pause before the compiler is started. */
const PAUSE_MS = 2000;

type InView = () => Promise<readonly DeviceProduct[]> | readonly DeviceProduct[];

/**
 * Keeps the figures and listings that are in view up to date, and alone decides when they are stale. One compiler at a
 * time, and only while nobody types. Changes when any of them does.
 */
export class DeviceCompiler extends Service {
  private readonly viewers: InView[] = [];
  private inView: readonly DeviceProduct[] = [];
  private edits = 0;
  private looks = 0;
  private quietAt = 0;
  /** Compilations that the user waits for. */
  private asked = 0;
  private timer?: NodeJS.Timeout;
  private working?: { readonly product: DeviceProduct; readonly key: string; readonly controller: AbortController };

  constructor(private readonly server: LanguageServer) {
    super();
    const look = (): void => this.look();
    this.hold(
      server.onDidChange(look),
      vscode.window.onDidChangeVisibleTextEditors(look),
      // Nothing watches the headers outside the workspace.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && look()),
      vscode.workspace.onDidGrantWorkspaceTrust(look),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("warpwise") && look()),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
      { dispose: () => this.cancel() },
    );
  }

  follow(inView: InView): void {
    this.viewers.push(inView);
    this.look();
  }

  /** Finds out what is in view and whether its sources have changed. */
  look(): void {
    void this.review(++this.looks);
  }

  /** Compiles now, unless that has been done, and throws what keeps it from succeeding. */
  async require(product: DeviceProduct): Promise<void> {
    const inputs = await this.steadyInputsOf(product.document);
    product.inputs = inputs;
    if (product.isFresh) return;
    const system = trustedSystem();
    const options = { location: vscode.ProgressLocation.Notification, title: l10n.t("Compiling…"), cancellable: true };
    this.cancel();
    await vscode.window.withProgress(options, (_, token) => {
      const controller = new AbortController();
      token.onCancellationRequested(() => controller.abort());
      this.asked++;
      return product.compile(system, inputs, controller.signal).finally(() => {
        this.asked--;
        this.changed();
        this.look();
      });
    });
  }

  /** Asks again if a text changed meanwhile, since the key and the texts must be of one moment. */
  private async steadyInputsOf(document: vscode.TextDocument): Promise<Inputs> {
    const { edits } = this;
    const inputs = await inputsOf(this.server, document);
    return edits === this.edits ? inputs : this.steadyInputsOf(document);
  }

  private async review(look: number): Promise<void> {
    const products = (await Promise.all(this.viewers.map(async (inView) => inView()))).flat();
    // A wrong setting is reported by the next command that needs it.
    const inputs = await Promise.all(
      products.map(({ document }) => inputsOf(this.server, document).catch(() => undefined)),
    );
    if (look !== this.looks) return;
    // What is out of view is not followed, so it cannot be known to be fresh when it comes back.
    for (const product of this.inView) if (!products.includes(product)) product.inputs = undefined;
    const isChanged = products.some((product, at) => product.inputs?.key !== inputs[at]?.key);
    products.forEach((product, at) => (product.inputs = inputs[at]));
    this.inView = products;
    if (isChanged) this.changed();
    if (this.working && this.working.key === this.working.product.inputs?.key) return;
    this.cancel();
    this.timer = setTimeout(() => void this.compileNext(), Math.max(0, this.quietAt - Date.now()));
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (contentChanges.length === 0 || !isAnalysed(document)) return;
    this.edits++;
    this.quietAt = Date.now() + PAUSE_MS;
    this.cancel();
    const spoilt = this.inView.filter(({ inputs }) => inputs?.uris.includes(document.uri.toString()));
    for (const product of spoilt) product.inputs = undefined;
    if (spoilt.length > 0) this.changed();
    // The server speaks up sooner, if it is running.
    this.looks++;
    this.timer = setTimeout(() => this.look(), PAUSE_MS);
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.working?.controller.abort();
    this.working = undefined;
  }

  private async compileNext(): Promise<void> {
    const system = systemIfTrusted();
    const product = this.inView.find(({ inputs, isFresh, failure }) => inputs && !isFresh && failure === undefined);
    if (!system || !product?.inputs || this.asked > 0) return;
    const { controller } = (this.working = { product, key: product.inputs.key, controller: new AbortController() });
    // The product keeps the cause.
    await product.compile(system, product.inputs, controller.signal).catch(() => undefined);
    if (controller.signal.aborted) return;
    this.working = undefined;
    this.changed();
    await this.compileNext();
  }
}
