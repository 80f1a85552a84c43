import * as l10n from "@vscode/l10n";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  State,
  TransportKind,
  type CloseHandlerResult,
  type ErrorHandler,
} from "vscode-languageclient/node";
import {
  serverFlags,
  type InitializationOptions,
  type Notifications,
  type ParamsOf,
  type Requests,
  type ResultOf,
} from "../../../server/src/api";
import { commandStep, Refusal, tellError } from "../editor/messages";
import { Service } from "../editor/service";
import { onSettingChanged } from "../editor/settings";
import { ANALYSED_SELECTOR, mayHoldCuda } from "./documents";
import { PYTHON_SELECTOR } from "./python";
import { withRenderedRulePages } from "./rule-pages";

const CPP_EXTENSIONS = ["llvm-vs-code-extensions.vscode-clangd", "ms-vscode.cpptools"];

export function hasCppServer(): boolean {
  const choice = vscode.workspace.getConfiguration("warpwise").get("besideCppTools");
  return choice === "on" || (choice !== "off" && CPP_EXTENSIONS.some((id) => vscode.extensions.getExtension(id)));
}

function serverGone(): Refusal {
  return new Refusal(
    l10n.t("The analyser keeps crashing, so bugs are not being found. Building and running still work."),
    [commandStep(l10n.t("Restart It"), "warpwise.restartServer")],
  );
}

/**
 * Starts when the first file with CUDA in it opens, or something asks it a question. The library starts it again after a crash,
 * and gives up after five in three minutes. Changes whenever its answers may have.
 */
export class LanguageServer extends Service {
  private readonly client: LanguageClient;
  private crashes: ErrorHandler;
  private started?: Promise<void>;
  private toolkitInclude?: string;
  private hasCheckedWorkspace = false;
  private isBesideCppServer = hasCppServer();

  constructor(context: vscode.ExtensionContext) {
    super();
    const module = context.asAbsolutePath("dist/server.cjs");
    const server = { module, transport: TransportKind.ipc, options: { execArgv: serverFlags() } };
    this.client = new LanguageClient("warpwise", "Warpwise", server, {
      documentSelector: [...ANALYSED_SELECTOR, ...PYTHON_SELECTOR],
      diagnosticCollectionName: "warpwise",
      initializationOptions: (): InitializationOptions => ({
        toolkitInclude: this.toolkitInclude,
        hasCppServer: this.isBesideCppServer,
        hasCommands: true,
        followsChanges: true,
        hasCheckedWorkspace: this.hasCheckedWorkspace,
      }),
      errorHandler: {
        // Writes fail between the server's death and the news of it. The library's own handler would then stop the
        // client, which makes the crash look like a wanted end, and nothing would start the server again.
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => this.afterCrash(),
      },
      uriConverters: { code2Protocol: (uri) => uri.toString(), protocol2Code: withRenderedRulePages },
    });
    this.crashes = this.client.createDefaultErrorHandler();
    this.hold(
      this.client.onDidChangeState(({ newState }) => (newState === State.Running ? this.cameUp() : this.changed())),
      this.client.onNotification("warpwise/changed", () => this.changed()),
      vscode.workspace.onDidOpenTextDocument((document) => this.startFor(document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.startFor(document)),
      vscode.extensions.onDidChange(() => this.followCppServer()),
      onSettingChanged(["besideCppTools"], () => this.followCppServer()),
    );
    for (const document of vscode.workspace.textDocuments) this.startFor(document);
  }

  async request<Method extends keyof Requests>(
    method: Method,
    params: ParamsOf<Method>,
    token = new vscode.CancellationTokenSource().token,
  ): Promise<ResultOf<Method>> {
    await this.start();
    if ([State.Stopped, State.StartFailed].includes(this.client.state)) throw serverGone();
    return this.client.sendRequest(method, params, token);
  }

  /** Empty while the server cannot answer: for views that will ask again after the next change. */
  kernelsIn(document: vscode.TextDocument, token?: vscode.CancellationToken): Promise<ResultOf<"warpwise/kernels">> {
    return this.request("warpwise/kernels", { textDocument: { uri: document.uri.toString() } }, token).catch(() => []);
  }

  /** Its findings then stay true, also across a restart of the server. */
  async checkWorkspace(): Promise<ResultOf<"warpwise/checkWorkspace">> {
    const result = await this.request("warpwise/checkWorkspace", {});
    this.hasCheckedWorkspace = !result.wasCancelled;
    return result;
  }

  useToolkitInclude(folder: string | undefined): void {
    if (folder === this.toolkitInclude) return;
    this.toolkitInclude = folder;
    if (this.client.isRunning()) this.sendToolkit();
  }

  async restart(): Promise<void> {
    await this.stop();
    this.crashes = this.client.createDefaultErrorHandler();
    await this.start();
  }

  async stop(): Promise<void> {
    await this.started;
    // A server that will not answer is killed, and must not stand in the way of a new one.
    if (this.client.isRunning()) await this.client.stop().catch(() => undefined);
    this.started = undefined;
  }

  private start(): Promise<void> {
    // The library shows a failure to start, and tries again.
    return (this.started ??= this.client.start().catch(() => undefined));
  }

  private async afterCrash(): Promise<CloseHandlerResult> {
    const { action } = await this.crashes.closed();
    if (action === CloseAction.DoNotRestart) tellError(serverGone());
    return { action, handled: true };
  }

  private startFor(document: vscode.TextDocument): void {
    if (!this.started && mayHoldCuda(document)) void this.start();
  }

  private cameUp(): void {
    // The toolkit may have been found while the server was starting.
    if (this.toolkitInclude) this.sendToolkit();
    this.changed();
  }

  private sendToolkit(): void {
    const params: Notifications["warpwise/toolkit"] = { toolkitInclude: this.toolkitInclude ?? null };
    this.client.sendNotification("warpwise/toolkit", params).catch(() => undefined);
  }

  private followCppServer(): void {
    if (hasCppServer() === this.isBesideCppServer) return;
    this.isBesideCppServer = !this.isBesideCppServer;
    if (this.started) void this.restart();
  }
}
