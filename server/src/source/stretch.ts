// Divides a preprocessed file into stretches, each of which can be read again without the others.
import type { Location, SourceFile } from "./file";
import { makeToken, type Token } from "./token";

/** All but the last end with a `;` or `}` that ends its line, outside any macro call. */
export interface Stretch {
  /** Where it starts in the file's text, and among the unit's tokens. */
  readonly start: number;
  readonly firstToken: number;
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

/** Notes where stretches end while a file is read. */
export class StretchRecorder {
  private readonly ended: Stretch[] = [];
  private start = 0;
  private firstToken = 0;
  isPlain = true;

  constructor(
    private readonly origin: SourceFile,
    private macroChanges: number,
  ) {}

  /** `token` is the file's own, nothing after it has been read, and the counts include it. */
  passed({ text, end }: Token, tokenCount: number, macroChanges: number): void {
    if (text !== ";" && text !== "}") return;
    const following = this.origin.text[end];
    if (following !== "\n" && following !== "\r") return;
    if (this.isPlain && end - this.start < USUAL_CHARACTERS && end + 1 < this.origin.text.length) return;
    this.ended.push(this.current());
    this.start = end;
    this.firstToken = tokenCount;
    this.macroChanges = macroChanges;
    this.isPlain = true;
  }

  stretches(): Stretch[] {
    return [...this.ended, this.current()];
  }

  private current(): Stretch {
    const { start, firstToken, macroChanges, isPlain, origin } = this;
    return { start, firstToken, macroChanges, isPlain, origin, shift: 0 };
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
  /** Some may have the locations of an earlier text. `placedTokens` gives today's. */
  readonly tokens: readonly Token[];
  readonly stretches: readonly Stretch[];
}

/** The text that holds a slice of the tokens, in the file of the first. Undefined for an empty slice. */
export function enclose({ file, tokens, stretches }: StretchedTokens, from: number, to: number): Location | undefined {
  let home: SourceFile | undefined;
  let start = Infinity;
  let end = 0;
  for (let index = from, current = findStretch(stretches, "firstToken", from); index < to; current++) {
    const { origin, shift } = stretches[current]!;
    for (const stop = Math.min(to, stretches[current + 1]?.firstToken ?? to); index < stop; index++) {
      const token = tokens[index]!;
      const isOwn = token.file === origin;
      home ??= isOwn ? file : token.file;
      if (home !== (isOwn ? file : token.file)) continue;
      start = Math.min(start, token.start + (isOwn ? shift : 0));
      end = Math.max(end, token.end + (isOwn ? shift : 0));
    }
  }
  return home && { file: home, start, end };
}

/** A slice of the tokens, located in the file as it now is. */
export function placedTokens({ file, tokens, stretches }: StretchedTokens, from: number, to: number): Token[] {
  const placed = tokens.slice(from, to);
  let current = findStretch(stretches, "firstToken", from);
  for (let index = 0; index < placed.length; index++) {
    while ((stretches[current + 1]?.firstToken ?? Infinity) <= from + index) current++;
    const { origin, shift } = stretches[current]!;
    const token = placed[index]!;
    if (origin === file || token.file !== origin) continue;
    const location = { file, start: token.start + shift, end: token.end + shift };
    placed[index] = makeToken(token.kind, token.text, location, token.indent, token.hasSpaceBefore);
  }
  return placed;
}
