// What the client can do. Every one of these is optional.
import type { InitializeParams } from "vscode-languageserver";
import type { InitializationOptions } from "./messages";

export interface Client extends InitializationOptions {
  readonly pullsDiagnostics: boolean;
  readonly refreshes: { readonly diagnostics: boolean; readonly inlayHints: boolean; readonly codeLenses: boolean };
  readonly answersConfiguration: boolean;
  readonly registersConfiguration: boolean;
  readonly watchesFiles: boolean;
  readonly changesFolders: boolean;
  readonly hasSnippets: boolean;
  readonly hasNestedSymbols: boolean;
  readonly hasParameterOffsets: boolean;
}

export function clientOf({ capabilities, initializationOptions }: InitializeParams): Client {
  const { textDocument, workspace } = capabilities ?? {};
  return {
    ...(initializationOptions as InitializationOptions | undefined),
    pullsDiagnostics: Boolean(textDocument?.diagnostic),
    refreshes: {
      diagnostics: workspace?.diagnostics?.refreshSupport ?? false,
      inlayHints: workspace?.inlayHint?.refreshSupport ?? false,
      codeLenses: workspace?.codeLens?.refreshSupport ?? false,
    },
    answersConfiguration: workspace?.configuration ?? false,
    registersConfiguration: workspace?.didChangeConfiguration?.dynamicRegistration ?? false,
    watchesFiles: workspace?.didChangeWatchedFiles?.dynamicRegistration ?? false,
    changesFolders: workspace?.workspaceFolders ?? false,
    hasSnippets: textDocument?.completion?.completionItem?.snippetSupport ?? false,
    hasNestedSymbols: textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport ?? false,
    hasParameterOffsets:
      textDocument?.signatureHelp?.signatureInformation?.parameterInformation?.labelOffsetSupport ?? false,
  };
}
