// Features look at the tokens round the cursor, because half-typed code has no tree.
import type { Location, SourceFile } from "../source/file";
import { firstIndexWhere } from "../source/halving";
import { lex } from "../source/lexer";
import type { Token } from "../source/token";

/** In stretches that are in order and do not overlap: the index of the first that ends after `offset`. */
export function firstEndingAfter(stretches: readonly Location[], offset: number): number {
  return firstIndexWhere(stretches, ({ end }) => end > offset);
}

/** The index of the name that the cursor is in or touches; -1 if there is none. */
export function nameIndexAt(tokens: readonly Token[], offset: number): number {
  const index = firstEndingAfter(tokens, offset - 1);
  const touches = (token: Token | undefined): boolean => token?.kind === "name" && token.start <= offset;
  return [index, index + 1].find((each) => touches(tokens[each])) ?? -1;
}

export function isMemberName(tokens: readonly Token[], index: number): boolean {
  const before = tokens[index - 1]?.text;
  return before === "." || before === "->";
}

/** Whether what is typed at `offset` would land in a comment or a literal. */
export function isInsideText(file: SourceFile, offset: number): boolean {
  const { tokens, comments } = lex(file);
  const comment = comments[firstEndingAfter(comments, offset - 1)];
  if (comment && comment.start < offset) {
    const isClosed = file.text.startsWith("/*", comment.start) && file.text.endsWith("*/", comment.end);
    if (offset < comment.end || !isClosed) return true;
  }
  const token = tokens[firstEndingAfter(tokens, offset - 1)];
  if (!token || token.start >= offset || (token.kind !== "string" && token.kind !== "character")) return false;
  return offset < token.end || !/(["']).*\1$/s.test(token.text);
}

/** The tokens on one line, without comments, spaced as they were written. */
export function joinTokens(tokens: readonly Token[]): string {
  return tokens.map((token, index) => (index > 0 && token.hasSpaceBefore ? ` ${token.text}` : token.text)).join("");
}

export function tokensIn({ file, start, end }: Location): Token[] {
  const { tokens } = lex(file);
  return tokens.slice(firstEndingAfter(tokens, start), firstEndingAfter(tokens, end));
}

/** After the last token of the line where `location` ends, so that a note there splits no statement. */
export function endOfCode({ file, end }: Location): number {
  const { tokens } = lex(file);
  const lineEnd = /[\r\n]|$/g;
  lineEnd.lastIndex = end;
  return Math.max(end, tokens[firstEndingAfter(tokens, lineEnd.exec(file.text)!.index) - 1]?.end ?? end);
}

export function locationOf({ file, start, end }: Location): Location {
  return { file, start, end };
}

export function contains({ start, end }: Location, offset: number): boolean {
  return start <= offset && offset <= end;
}
