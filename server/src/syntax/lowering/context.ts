import type { Span, UnknownExpression } from "../ir";
import type { CudaParser } from "../parser";
import type { Draft } from "../spelling/draft";
import { childOfType, type SyntaxNode } from "../tree";
import { isIdentifier } from "../words";

export interface TokenRange {
  readonly first: number;
  readonly last: number;
}

/** What lowering knows of the chunk at hand. */
export interface Context {
  readonly draft: Draft;
  readonly parser: CudaParser;
  /** The identity that spans carry. */
  readonly chunk: object;
  /** Stretches that did not parse and are spelt as placeholders: the last token by the first. */
  readonly unreadable: ReadonlyMap<number, number>;
  readonly isCut: boolean;
  /** Under `#pragma pack`. */
  readonly isPacked: boolean;
  /** `long` has 32 bits, as on Windows, and is lowered as `int`. */
  readonly hasShortLong: boolean;
  /** The unreadable pieces that have been lowered so far. */
  readonly damage: TokenRange[];
}

export function spanOf({ chunk, draft }: Context, { first, last }: TokenRange): Span {
  // The parser sees only the first of several adjacent strings.
  if (draft.tokens[last]?.kind === "string") while (draft.spelt[last + 1] === "") last++;
  return { chunk, first, last };
}

/** A declaration starts at the specifiers that the parser was not shown. */
export function withSpecifiers({ draft }: Context, { first, last }: TokenRange): TokenRange {
  return { first: draft.previous(first) + 1, last };
}

export function namesIn({ draft }: Context, { first, last }: TokenRange): string[] {
  const identifiers = draft.tokens.slice(first, last + 1).filter(isIdentifier);
  return [...new Set(identifiers.map((token) => token.text))];
}

export function unknownExpression(context: Context, range: TokenRange): UnknownExpression {
  return { kind: "unknown", span: spanOf(context, range), names: namesIn(context, range) };
}

/** Parses what stands between the parentheses at `open` as the arguments of a call, whatever it was taken for. */
export function parseArguments(context: Context, open: number): SyntaxNode[] | undefined {
  const close = context.draft.partnerOf(open);
  if (close <= open + 1) return close < 0 ? undefined : [];
  return parseExpressions(context, { first: open + 1, last: close - 1 });
}

export function parseExpressions({ draft, parser }: Context, { first, last }: TokenRange): SyntaxNode[] | undefined {
  const showsHidden = draft.hidden[first] === 1;
  const root = parser.parse({ draft, first, last, before: "int x = {", after: "} ;", showsHidden });
  return childOfType(childOfType(root?.children[0], "init_declarator"), "initializer_list")?.children;
}
