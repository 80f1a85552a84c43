// Divides a preprocessed file into stretches, each of which can be read again without the others.
import type { Location, SourceFile } from "./file";
import { makeToken, type Token } from "./token";

/** All but the last end with a `;` or `}` that ends its line, outside any macro call. */
export interface Stretch {
  /** Where it starts in the file's text, and among the unit's tokens. */
  readonly start: number;
  readonly firstToken: number;
  /** They have the locations of `origin`. `placedTokens` gives today's. */
  readonly tokens: readonly Token[];
  /** How many times a macro was defined or undefined before it. */
  readonly macroChanges: number;
  /** It holds no directive that bears on other text. */
  readonly isPlain: boolean;
  /** The text that its tokens were lexed from, and how far they have moved since. */
  readonly origin: SourceFile;
  readonly shift: number;
}

/** Reading this much again takes no time that shows. */
const USUAL_CHARACTERS = 500;

/** Gathers the tokens of a file into stretches while it is read. */
export class StretchRecorder {
  private readonly ended: Stretch[] = [];
  private start = 0;
  private firstToken = 0;
  private tokens: Token[] = [];
  isPlain = true;

  constructor(
    private readonly origin: SourceFile,
    private macroChanges: number,
  ) {}

  add(token: Token): void {
    this.tokens.push(token);
  }

  tokenCount(): number {
    return this.firstToken + this.tokens.length;
  }

  /** For the token just added, where it is the file's own and nothing after it has been read. */
  mayEndAt({ text, end }: Token, macroChanges: number): void {
    if (text !== ";" && text !== "}") return;
    const following = this.origin.text[end];
    if (following !== "\n" && following !== "\r") return;
    if (this.isPlain && end - this.start < USUAL_CHARACTERS && end + 1 < this.origin.text.length) return;
    this.ended.push(this.current());
    this.start = end;
    this.firstToken += this.tokens.length;
    this.tokens = [];
    this.macroChanges = macroChanges;
    this.isPlain = true;
  }

  dropAll(): void {
    this.ended.length = this.tokens.length = this.start = this.firstToken = 0;
  }

  stretches(): Stretch[] {
    return [...this.ended, this.current()];
  }

  private current(): Stretch {
    const { start, firstToken, tokens, macroChanges, isPlain, origin } = this;
    return { start, firstToken, tokens, macroChanges, isPlain, origin, shift: 0 };
  }
}

/** The index of the last stretch whose `key` is at most `value`. */
export function findStretch(stretches: readonly Stretch[], key: "start" | "firstToken", value: number): number {
  let low = 0;
  let high = stretches.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (stretches[middle]![key] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

export interface StretchedTokens {
  readonly file: SourceFile;
  readonly stretches: readonly Stretch[];
}

/** Calls `visit` for the part of each stretch that lies between two of the unit's tokens. */
function forEachPart(
  stretches: readonly Stretch[],
  from: number,
  to: number,
  visit: (stretch: Stretch, start: number, end: number) => void,
): void {
  for (let index = findStretch(stretches, "firstToken", from); index < stretches.length; index++) {
    const stretch = stretches[index]!;
    if (stretch.firstToken >= to) return;
    visit(stretch, Math.max(0, from - stretch.firstToken), Math.min(stretch.tokens.length, to - stretch.firstToken));
  }
}

/** The text that holds a slice of the tokens, in the file of the first. Undefined for an empty slice. */
export function enclose({ file, stretches }: StretchedTokens, from: number, to: number): Location | undefined {
  let home: SourceFile | undefined;
  let start = Infinity;
  let end = 0;
  forEachPart(stretches, from, to, ({ tokens, origin, shift }, first, stop) => {
    for (let index = first; index < stop; index++) {
      const token = tokens[index]!;
      const isOwn = token.file === origin;
      home ??= isOwn ? file : token.file;
      if (home !== (isOwn ? file : token.file)) continue;
      start = Math.min(start, token.start + (isOwn ? shift : 0));
      end = Math.max(end, token.end + (isOwn ? shift : 0));
    }
  });
  return home && { file: home, start, end };
}

/** A slice of the tokens, located in the file as it now is. */
export function placedTokens({ file, stretches }: StretchedTokens, from = 0, to = Infinity): Token[] {
  const placed: Token[] = [];
  forEachPart(stretches, from, to, ({ tokens, origin, shift }, first, stop) => {
    for (let index = first; index < stop; index++) {
      const token = tokens[index]!;
      placed.push(origin === file || token.file !== origin ? token : movedTo(file, token, shift));
    }
  });
  return placed;
}

function movedTo(file: SourceFile, { kind, text, start, end, indent, hasSpaceBefore }: Token, shift: number): Token {
  return makeToken(kind, text, { file, start: start + shift, end: end + shift }, indent, hasSpaceBefore);
}
