import type { Location } from "./file";

export type TokenKind = "name" | "number" | "string" | "character" | "punctuator";

/** A token out of a macro's body has the location of the macro's use. */
export interface Token extends Location {
  readonly kind: TokenKind;
  /** Without line splices, and with stray characters replaced. */
  readonly text: string;
  /** The column, from 0, of a line's first token; -1 for every other. */
  readonly indent: number;
  readonly hasSpaceBefore: boolean;
}

/** Every token is made here, so that all have one shape and the loops over them stay fast. */
export function makeToken(kind: TokenKind, text: string, at: Location, indent: number, hasSpaceBefore: boolean): Token {
  return { kind, text, file: at.file, start: at.start, end: at.end, indent, hasSpaceBefore };
}

/** The index after the last token on the logical line that holds `tokens[index]`. */
export function endOfLine(tokens: readonly Token[], index: number): number {
  let end = index + 1;
  while (end < tokens.length && tokens[end]!.indent < 0) end++;
  return end;
}

export function startsDirective(token: Token): boolean {
  return token.indent >= 0 && token.text === "#";
}

/** The index of the `)` that matches the `(` at `open`, or -1 where there is none within `reach` tokens. */
export function closingParenthesis(tokens: readonly Token[], open: number, reach = 2000): number {
  let depth = 0;
  for (let index = open; index < Math.min(tokens.length, open + reach); index++) {
    const text = tokens[index]!.text;
    if (text === "(") depth++;
    else if (text === ")" && --depth === 0) return index;
  }
  return -1;
}
