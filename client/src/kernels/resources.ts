import * as vscode from "vscode";
import type { DocumentKernel } from "../../../server/src/api";
import { isCuda } from "../editor/documents";
import { Service } from "../editor/service";
import { isOn, onSettingChanged } from "../editor/settings";
import { systemIfTrusted, trustedSystem } from "../editor/trust";
import type { LanguageServer } from "../language/server";
import {
  HEADER_FILE,
  kernelResources,
  sourceNameOf,
  type DeviceCodeResult,
  type KernelResources,
  type System,
} from "../../../toolchain/api";
import { compileWithProgress, deviceCodeRequest, PAUSE_MS, requireCompiled } from "./device-code";

const COMPILER_SETTINGS = ["toolkit", "hostCompiler", "gpu", "build", "includePaths", "defines", "codeLens.resources"];

interface Compiled {
  readonly version: number;
  readonly arch: string;
  readonly kernels: readonly KernelResources[];
}

export interface KernelFigures {
  readonly arch: string;
  /** Of a template, the instantiation with the most registers. */
  readonly resources: KernelResources;
  readonly instantiations: number;
  /** Static, and what the launch asks for. */
  readonly sharedBytes: number;
  readonly blockSize: number;
  readonly isStale: boolean;
}

/** What ptxas says of the kernels in view. One compiler at a time, and only while nobody types. */
export class Resources extends Service {
  private readonly compiled = new WeakMap<vscode.TextDocument, Compiled>();
  /** The version of each document that was last given to the compiler, whatever came of it. */
  private tried = new WeakMap<vscode.TextDocument, number>();
  private working?: AbortController;
  private timer?: NodeJS.Timeout;

  constructor(private readonly server: LanguageServer) {
    super();
    this.hold(
      vscode.window.onDidChangeVisibleTextEditors(() => this.working ?? this.schedule(0)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (isCuda(document) && contentChanges.length > 0) this.schedule(PAUSE_MS);
      }),
      vscode.workspace.onDidSaveTextDocument(({ fileName }) => HEADER_FILE.test(fileName) && this.startOver()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.startOver()),
      onSettingChanged(COMPILER_SETTINGS, () => this.startOver()),
      { dispose: () => this.cancel() },
    );
    this.schedule(0);
  }

  figuresOf(document: vscode.TextDocument, kernel: DocumentKernel): KernelFigures | undefined {
    const compiled = this.compiled.get(document);
    if (!compiled) return undefined;
    const isStale = compiled.version !== document.version;
    const named = compiled.kernels.filter(({ name }) => name === sourceNameOf(kernel.name));
    // Overloads share a name, and only their lines tell them apart.
    const { start, end } = kernel.range;
    const here = named.filter(({ line }) => line !== undefined && line > start.line && line <= end.line + 1);
    const candidates = here.length > 0 ? here : named;
    const [resources] = candidates.toSorted((a, b) => b.registers - a.registers);
    if (!resources) return undefined;
    const sharedBytes = resources.sharedBytes + (kernel.sharedBytes ?? 0);
    const blockSize = kernel.block[0] * kernel.block[1] * kernel.block[2];
    return { arch: compiled.arch, resources, instantiations: candidates.length, sharedBytes, blockSize, isStale };
  }

  /** Compiles now, whatever the settings say, unless that has been done. */
  async require(document: vscode.TextDocument): Promise<void> {
    if (this.compiled.get(document)?.version === document.version) return;
    const system = trustedSystem();
    requireCompiled(await compileWithProgress((signal) => this.compile(system, document, signal)));
  }

  private async compile(
    system: System,
    document: vscode.TextDocument,
    signal: AbortSignal,
  ): Promise<DeviceCodeResult<object>> {
    const { version } = document;
    const result = await kernelResources(system, await deviceCodeRequest(this.server, document, signal));
    if (signal.aborted) return result;
    this.tried.set(document, version);
    if (result.status === "ok") {
      this.compiled.set(document, { version, arch: result.arch, kernels: result.kernels });
      this.changed();
    }
    return result;
  }

  private startOver(): void {
    this.tried = new WeakMap();
    this.schedule(0);
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.working?.abort();
    this.working = undefined;
  }

  private schedule(delayMs: number): void {
    this.cancel();
    const working = (this.working = new AbortController());
    const work = (): Promise<void> =>
      this.compileVisible(working.signal)
        // A wrong setting is reported by the next command that needs it.
        .catch(() => undefined)
        .finally(() => this.working === working && (this.working = undefined));
    this.timer = setTimeout(() => void work(), delayMs);
  }

  private nextDocument(): vscode.TextDocument | undefined {
    return vscode.window.visibleTextEditors
      .map((editor) => editor.document)
      .find((each) => isCuda(each) && isOn("codeLens.resources", each.uri) && this.tried.get(each) !== each.version);
  }

  private async compileVisible(signal: AbortSignal): Promise<void> {
    const system = systemIfTrusted();
    for (let document; system && !signal.aborted && (document = this.nextDocument());) {
      const { version } = document;
      if ((await this.server.kernelsIn(document)).length > 0) await this.compile(system, document, signal);
      else this.tried.set(document, version);
    }
  }
}
