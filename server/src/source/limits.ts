import * as l10n from "@vscode/l10n";

/** Each of these is stated in docs/limits.md. */
export const LIMITS = {
  fileBytes: 8 * 1024 * 1024,
  /** With its outputs. Its code counts as a file. */
  notebookBytes: 128 * 1024 * 1024,
  /** In a file with its headers. */
  tokens: 1_500_000,
  /** In one function, class or other top-level declaration. */
  declarationTokens: 250_000,
  /** Top-level declarations in a file with its headers. */
  declarations: 60_000,
  /** Tokens in declarations with a syntax error, which are slow to read. A short one counts as 200. */
  garbledTokens: 200_000,
  /** Stray characters recorded for one file; later ones are still read as ASCII. */
  strayCharacters: 100_000,
  /** Brackets inside brackets. */
  nesting: 256,
  /** Levels of the syntax tree: each operator of a chain and each `else if` adds to it, with no bracket. */
  syntaxDepth: 800,
  /** Tokens that macros produce in a file with its headers, counting every step of an expansion. */
  expandedTokens: 2_000_000,
  macroDepth: 200,
  includeDepth: 64,
} as const;

/** The limits past which input is refused. */
export type Limit = Exclude<keyof typeof LIMITS, "strayCharacters">;

/** Input past a stated limit. The message names the limit. */
export class LimitError extends Error {
  constructor(readonly limit: Limit) {
    super(limitMessage(limit));
  }
}

export function checkFileSize(byteCount: number): void {
  if (byteCount > LIMITS.fileBytes) throw new LimitError("fileBytes");
}

export function limitMessage(limit: Limit): string {
  const value = LIMITS[limit];
  switch (limit) {
    case "fileBytes":
    case "notebookBytes":
      return l10n.t("The file is larger than the size limit of {0} MiB, so it was not checked.", value / 2 ** 20);
    case "tokens":
      return l10n.t("The file and its headers pass the limit of {0} tokens, so it was not checked.", value);
    case "declarationTokens":
      return l10n.t("This declaration is longer than the limit of {0} tokens, so it was not checked.", value);
    case "declarations":
      return l10n.t("The file and its headers pass the limit of {0} declarations, so it was not checked.", value);
    case "garbledTokens":
      return l10n.t("Code with syntax errors passes the limit of {0} tokens here, so the rest was not checked.", value);
    case "nesting":
      return l10n.t("This code is nested deeper than the limit of {0} levels, so it was not checked.", value);
    case "syntaxDepth":
      return l10n.t("Statements or operators are nested past the limit of {0} here, so this was not checked.", value);
    case "expandedTokens":
      return l10n.t("Macro expansion passes the limit of {0} tokens here, so the rest was not checked.", value);
    case "macroDepth":
      return l10n.t("Macro calls are nested deeper than the limit of {0} here, so the rest was not checked.", value);
    case "includeDepth":
      return l10n.t("Includes are nested deeper than the limit of {0} files, so this header was not read.", value);
  }
}
