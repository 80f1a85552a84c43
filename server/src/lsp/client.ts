// What the client can do. Every one of these is optional, and the server sends nothing that was not declared.
import { CompletionItemKind, MarkupKind, type InitializeParams } from "vscode-languageserver";
import type { InitializationOptions } from "./messages";

export interface Client extends InitializationOptions {
  readonly pullsDiagnostics: boolean;
  readonly refreshes: { readonly diagnostics: boolean; readonly inlayHints: boolean; readonly codeLenses: boolean };
  readonly diagnostics: { readonly hasRelated: boolean; readonly hasLinks: boolean; readonly hasVersions: boolean };
  readonly rendersMarkdown: { readonly hover: boolean; readonly completion: boolean; readonly signature: boolean };
  readonly answersConfiguration: boolean;
  readonly registersConfiguration: boolean;
  readonly watchesFiles: boolean;
  readonly changesFolders: boolean;
  readonly hasSnippets: boolean;
  readonly hasNestedSymbols: boolean;
  readonly hasParameterOffsets: boolean;
  /** Without them a code action is a bare command. */
  readonly hasActionLiterals: boolean;
  readonly hasPreferredActions: boolean;
  readonly appliesEdits: boolean;
  knowsCompletionKind(kind: CompletionItemKind): boolean;
}

/** The formats come in the order of the client's preference. */
function prefersMarkdown(formats: readonly MarkupKind[] | undefined): boolean {
  return formats?.find((format) => MarkupKind.is(format)) === MarkupKind.Markdown;
}

export function clientOf({ capabilities, initializationOptions }: InitializeParams): Client {
  const { textDocument, workspace } = capabilities ?? {};
  const { codeAction, completion, diagnostic, hover, publishDiagnostics, signatureHelp } = textDocument ?? {};
  const signature = signatureHelp?.signatureInformation;
  return {
    ...(initializationOptions as InitializationOptions | undefined),
    pullsDiagnostics: Boolean(diagnostic),
    refreshes: {
      diagnostics: workspace?.diagnostics?.refreshSupport ?? false,
      inlayHints: workspace?.inlayHint?.refreshSupport ?? false,
      codeLenses: workspace?.codeLens?.refreshSupport ?? false,
    },
    diagnostics: {
      hasRelated: publishDiagnostics?.relatedInformation ?? diagnostic?.relatedInformation ?? false,
      hasLinks: publishDiagnostics?.codeDescriptionSupport ?? diagnostic?.codeDescriptionSupport ?? false,
      hasVersions: publishDiagnostics?.versionSupport ?? false,
    },
    rendersMarkdown: {
      hover: prefersMarkdown(hover?.contentFormat),
      completion: prefersMarkdown(completion?.completionItem?.documentationFormat),
      signature: prefersMarkdown(signature?.documentationFormat),
    },
    answersConfiguration: workspace?.configuration ?? false,
    registersConfiguration: workspace?.didChangeConfiguration?.dynamicRegistration ?? false,
    watchesFiles: workspace?.didChangeWatchedFiles?.dynamicRegistration ?? false,
    changesFolders: workspace?.workspaceFolders ?? false,
    hasSnippets: completion?.completionItem?.snippetSupport ?? false,
    hasNestedSymbols: textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport ?? false,
    hasParameterOffsets: signature?.parameterInformation?.labelOffsetSupport ?? false,
    hasActionLiterals: Boolean(codeAction?.codeActionLiteralSupport),
    hasPreferredActions: codeAction?.isPreferredSupport ?? false,
    appliesEdits: workspace?.applyEdit ?? false,
    knowsCompletionKind: (kind) =>
      completion?.completionItemKind?.valueSet?.includes(kind) ?? kind <= CompletionItemKind.Reference,
  };
}
