// Something that the compiler makes of a document's GPU code, and whether the sources still back it.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import * as vscode from "vscode";
import { describeFirstError, explained, messageOf } from "../editor/messages";
import { baseFolder } from "../editor/settings";
import type { LanguageServer } from "../language/server";
import { buildOptionsFor } from "../run/build-options";
import type { BuildDiagnostic, DeviceCodeRequest, DeviceCodeResult, System } from "../../../toolchain/api";

/** All that a compilation depends on, as it is at one moment. */
export interface Inputs {
  /** One for the document, or one for each file that instantiates its kernels. */
  readonly requests: readonly DeviceCodeRequest[];
  /** Of every file that is read. */
  readonly uris: readonly string[];
  /** The same for the same texts and settings. */
  readonly key: string;
}

export function fileNameOf(document: vscode.TextDocument): string {
  return document.isUntitled ? path.join(baseFolder(undefined), "untitled.cu") : document.fileName;
}

/** Asks for the files as they are now, saved or not. */
export async function inputsOf(server: LanguageServer, document: vscode.TextDocument): Promise<Inputs> {
  const uri = document.uri.toString();
  const file = fileNameOf(document);
  // Without the server, headers cannot be followed, but the document itself can.
  const alone = { includers: [], inputs: { [uri]: String(document.version) } };
  const sources = await server.request("warpwise/deviceSources", { textDocument: { uri } }).catch(() => alone);
  const open = vscode.workspace.textDocuments.filter(
    (each) => each === document || each.uri.toString() in sources.inputs,
  );
  const texts = Object.fromEntries(open.map((each) => [fileNameOf(each), each.getText()]));
  const includers = sources.includers.map((each) => vscode.Uri.parse(each));
  const requests = await Promise.all(
    (includers.length > 0 ? includers : [document.uri]).map(async (unit): Promise<DeviceCodeRequest> => {
      const options = await buildOptionsFor(server, unit);
      const files = includers.length > 0 ? { file: unit.fsPath, header: file } : { file };
      return { ...options, ...files, texts };
    }),
  );
  const key = JSON.stringify([sources.inputs, requests.map((request) => ({ ...request, texts: undefined }))]);
  return { requests, uris: Object.keys(sources.inputs), key };
}

class CompileFailure extends Error {
  constructor(readonly diagnostics: readonly BuildDiagnostic[]) {
    super(l10n.t("The file does not compile. {0}", describeFirstError(diagnostics)));
  }
}

export function requireCompiled<Value>(result: DeviceCodeResult<Value>): Value & { readonly arch: string } {
  switch (result.status) {
    case "ok":
      return result;
    case "aborted":
      throw new vscode.CancellationError();
    case "refused":
      throw explained(result.explanation);
    case "failed":
      throw new CompileFailure(result.diagnostics);
  }
}

export class DeviceProduct<Part = unknown> {
  /** Undefined from an edit until the next look at the sources. */
  inputs?: Inputs;
  private made?: { readonly key: string; readonly parts: readonly Part[] };
  private failed?: { readonly key: string; readonly cause: string; readonly diagnostics: readonly BuildDiagnostic[] };

  constructor(
    readonly document: vscode.TextDocument,
    private readonly make: (system: System, request: DeviceCodeRequest) => Promise<Part>,
  ) {}

  /** The last that compiled, one for each request. */
  get parts(): readonly Part[] | undefined {
    return this.made?.parts;
  }

  get isFresh(): boolean {
    return this.made !== undefined && this.made.key === this.inputs?.key;
  }

  /** Why the sources, as they are now, gave nothing. */
  get failure(): string | undefined {
    return !this.isFresh && this.failed?.key === this.inputs?.key ? this.failed?.cause : undefined;
  }

  /** What the compiler says against the sources as they are now. Undefined until it has seen them. */
  get diagnostics(): readonly BuildDiagnostic[] | undefined {
    return this.isFresh ? [] : this.failure === undefined ? undefined : this.failed?.diagnostics;
  }

  async compile(system: System, { key, requests }: Inputs, signal: AbortSignal): Promise<void> {
    try {
      const parts: Part[] = [];
      for (const request of requests) parts.push(await this.make(system, { ...request, signal }));
      this.made = { key, parts };
    } catch (error) {
      const diagnostics = error instanceof CompileFailure ? error.diagnostics : [];
      if (!signal.aborted) this.failed = { key, cause: messageOf(error), diagnostics };
      throw error;
    }
  }
}
