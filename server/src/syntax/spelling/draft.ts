import type { Token } from "../../source/token";

export type NameKind = "type" | "template" | "variable";

/**
 * The text that the parser will see for one chunk, token by token. It is C++ of the same shape, stripped of what the
 * grammar trips on and reworded where it would guess wrong. Lowering reads names and operators from the real tokens.
 */
export class Draft {
  readonly texts: readonly string[];
  /** Empty for a token that is left out; several words for one that is split or has something put beside it. */
  readonly spelt: string[];
  /** Attributes are spelt, so that their arguments can be parsed on demand, but are left out of the whole. */
  readonly hidden: Uint8Array;
  /** For `(`, `[`, `{`, their closers, and the `<` of template arguments: the other end, or -1. */
  readonly partner: Int32Array;

  constructor(
    readonly tokens: readonly Token[],
    /** What earlier chunks declared. */
    readonly kindOf: (name: string) => NameKind | undefined,
  ) {
    this.texts = tokens.map((token) => token.text);
    this.spelt = [...this.texts];
    this.hidden = new Uint8Array(tokens.length);
    this.partner = pairBrackets(this.texts);
  }

  /** Empty outside the chunk. */
  text(index: number): string {
    return index >= 0 && index < this.texts.length ? this.texts[index]! : "";
  }

  partnerOf(index: number): number {
    return this.partner[index] ?? -1;
  }

  isLeftOut(index: number): boolean {
    return this.spelt[index] === "" || this.hidden[index] === 1;
  }

  /** The next token that the parser sees. */
  next(index: number): number {
    do index++;
    while (index < this.texts.length && this.isLeftOut(index));
    return index;
  }

  previous(index: number): number {
    do index--;
    while (index >= 0 && this.isLeftOut(index));
    return index;
  }

  leaveOut(first: number, last = first): void {
    this.spelt.fill("", first, last + 1);
  }
}

/** Braces are trusted most: a closing one gives up on the parentheses left open inside it. */
function pairBrackets(texts: readonly string[]): Int32Array {
  const partner = new Int32Array(texts.length).fill(-1);
  const open: number[] = [];
  const innermost = (): string => (open.length > 0 ? texts[open[open.length - 1]!]! : "");
  for (let index = 0; index < texts.length; index++) {
    const text = texts[index];
    if (text === "(" || text === "[" || text === "{") open.push(index);
    else if (text === "}" || text === ";") {
      const isInLoopHead = (): boolean =>
        text === ";" && /^(?:for|if|switch|constexpr)$/.test(texts[open.at(-1)! - 1] ?? "");
      while (open.length > 0 && innermost() !== "{" && !isInLoopHead()) open.pop();
    }
    const opener = text === ")" ? "(" : text === "]" ? "[" : text === "}" ? "{" : undefined;
    if (opener === innermost()) partner[(partner[index] = open.pop()!)] = index;
  }
  return partner;
}
